export { type ExportLanguage, exportFormula } from "./export.ts";
export { type Fit, type FitData, type FitOptions, fit } from "./fit.ts";
export type { Formula } from "./formula.ts";
export { loadModel, saveModel } from "./model-file.ts";
export type { Candidate, Score } from "./scores.ts";
