export type { Candidate, Score } from "./choice/scores.ts";
export { type ExportLanguage, exportFormula } from "./export/export.ts";
export { type Fit, type FitData, type FitOptions, fit } from "./fit.ts";
export type { Formula } from "./formula.ts";
