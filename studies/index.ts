export { type Check, type Claim, checkAlike, checkLower, type Verdict } from "./analysis/claims.ts";
export type { Findings } from "./analysis/findings.ts";
export type { FinishedRun } from "./analysis/finished-run.ts";
export type { Figure, ReportTable } from "./report/content.ts";
export { correlationFigure, curveFigure } from "./report/figures.ts";
export { runStudy, type StudyOptions, type StudyResult } from "./run-study.ts";
export { defineStudy, loadStudy, type Review, type Study } from "./study.ts";
