export { stopOnCollapse } from "./collapse.ts";
export { stopOnCorrelation } from "./correlation.ts";
export { stopOnStagnation } from "./stagnation.ts";
