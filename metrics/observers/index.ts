export { collapse } from "./collapse.ts";
export { type Correlation, runningSpearman } from "./correlation.ts";
export { stagnation } from "./stagnation.ts";
