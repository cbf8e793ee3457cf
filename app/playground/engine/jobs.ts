import type { Result } from "../../../actors/events.ts";
import type { ExportLanguage } from "../../../fit/export/export.ts";
import type { Refusal, Settings } from "../settings/field.ts";
import type { FitRequest } from "../settings/fit-settings.ts";

/** What the page asks of a Web Worker. Each does one job, and offers its runs on the port that comes with it. */
export type Job =
  | { readonly type: "run"; readonly settings: Settings; readonly pace?: number }
  | { readonly type: "read"; readonly file: File; readonly settings: Settings }
  | ({ readonly type: "fit" } & FitRequest);

export interface TablePreview {
  readonly rows: number;
  /** Each with its first few cells. */
  readonly columns: readonly { name: string; isNumeric: boolean; cells: readonly string[] }[];
  readonly notes: readonly string[];
}

export interface FittedFormula {
  readonly size: number;
  readonly isChosen: boolean;
  readonly trainingR2: number;
  readonly heldOutR2?: number;
  readonly exports: Readonly<Record<ExportLanguage, string>>;
}

export interface Answers {
  readonly run: Pick<Result, "ending" | "solved" | "generation" | "evaluations"> & { readonly fitness: number };
  readonly read: TablePreview;
  /** `report` is the page that `fit --report` writes. */
  readonly fit: {
    readonly front: readonly FittedFormula[];
    readonly notes: readonly string[];
    readonly report: string;
  };
}

export type Reply<Answer> = { readonly answer: Answer } | { readonly refusal: Refusal };
