import { z } from "zod";
import { withModule } from "../actors/experiment/user-module.ts";
import { InputError } from "../core/input-error.ts";
import { parseOptions } from "../core/parts/options.ts";
import { loadModule } from "../platform/node/experiment-module.ts";
import type { Claim } from "./analysis/claims.ts";
import type { Findings } from "./analysis/findings.ts";
import { type StudyDefinition, studySchema } from "./design/definition.ts";
import type { Figure, ReportTable } from "./report/content.ts";

/** What a study adds to its report. A figure takes the place of a standard one of the same name. */
export interface Review {
  readonly claims?: readonly Claim[];
  readonly tables?: readonly ReportTable[];
  readonly figures?: readonly Figure[];
}

export interface Study extends StudyDefinition {
  review?(findings: Findings): Review | Promise<Review>;
}

const listOf = <Shape extends z.ZodRawShape>(shape: Shape, example: string): z.ZodType =>
  z.array(z.looseObject(shape, { error: `must be ${example}` })).optional();
const text = z.string();
const list = z.array(z.unknown());

const reviewSchema = z.strictObject(
  {
    claims: listOf({ statement: text, checks: list }, "{ statement, checks }"),
    tables: listOf({ title: text, header: list, rows: list }, "{ title, header, rows }"),
    figures: listOf({ name: text, title: text, panels: list }, "{ name, title, panels }"),
  },
  { error: "must be { claims, tables, figures }" },
);

/** What the study adds to its report. A wrong shape is refused, as it would otherwise be left out without a word. */
export async function reviewOf(study: Study, findings: Findings): Promise<Review> {
  const review = (await study.review?.(findings)) ?? {};
  parseOptions("review", reviewSchema, review);
  return review;
}

/** Checks a study and gives it its types, as the default export of a module that `skerry study` loads. */
export function defineStudy(study: Study): Study {
  parseOptions("defineStudy", studySchema, study);
  return study;
}

/** Loads a study from a JavaScript or TypeScript module, so that its own parts can run on threads and workers. */
export async function loadStudy(path: string | URL): Promise<Study> {
  const module = await loadModule(path);
  const { exported } = module;
  if (typeof exported !== "object" || exported === null || "problem" in exported) {
    throw new InputError(`${path} must say \`export default defineStudy({ settings, vary, … })\``);
  }
  return withModule(exported, module);
}
