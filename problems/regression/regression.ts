import { z } from "zod";
import { grouped } from "../../core/numbers.ts";
import { oneOf } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import type { Problem } from "../../core/problem.ts";
import { sourceSchema } from "../table/source.ts";
import { ARITHMETIC, FUNCTION_NAMES, type FunctionChoice, functionsNamed, ownAmong } from "./functions/index.ts";
import { RegressionPrimitives } from "./primitives.ts";
import { leastSquaresProblem } from "./squared-error.ts";
import { rowSplitting, type TableProblem } from "./threads/row-splitting.ts";

/** The largest table that `regression` takes. Its cells are its rows times its columns, the target included. */
export const TABLE_LIMITS = { rows: 10_000_000, inputs: 10_000, cells: 100_000_000 } as const;

const column = z.strictObject(
  {
    name: z.string({ error: "must be text" }).min(1, { error: "must have at least one character" }),
    values: z.custom<Float64Array | readonly number[]>(
      (values) => values instanceof Float64Array || Array.isArray(values),
      { error: "must be a Float64Array or an array of numbers" },
    ),
    source: sourceSchema.optional(),
  },
  { error: "must be a column: { name, values }" },
);

export type GivenColumn = z.output<typeof column>;

const functionName = oneOf(FUNCTION_NAMES);
const functionChoice = z.custom<FunctionChoice>().superRefine((choice, context) => {
  if (typeof Object(choice).kernel === "number") return;
  const message =
    typeof choice === "function"
      ? "must be made by defineRegressionFunction"
      : functionName.safeParse(choice).error?.issues[0].message;
  if (message) context.addIssue({ code: "custom", message, input: choice });
});

/** A table to learn from, with the functions to use. */
export const regressionOptions = z
  .strictObject({
    inputs: z
      .array(column, { error: "must be a list of columns" })
      .min(1, { error: "must hold at least one column" })
      .max(TABLE_LIMITS.inputs, { error: `must hold at most ${grouped(TABLE_LIMITS.inputs)} columns` }),
    target: column,
    functions: z
      .array(functionChoice, { error: "must be a list of names" })
      .min(1, { error: "must name at least one function" })
      .readonly()
      .default(ARITHMETIC),
    constants: z.boolean({ error: "must be true or false" }).default(false),
  })
  .transform(({ inputs, target, functions, constants }, context) => {
    const complaints = {
      functions: repetitionIn(functions.map((choice) => (typeof choice === "string" ? choice : choice?.name))),
      target: sizeComplaint(target.values.length, inputs.length + 1),
      inputs: repetitionIn([target, ...inputs].map(({ name }) => name)),
    };
    complaints.target ??= valuesComplaint([target], target);
    if (!complaints.target) complaints.inputs ??= valuesComplaint(inputs, target);
    const [option, message] = Object.entries(complaints).find(([, complaint]) => complaint) ?? [];
    if (option) {
      context.addIssue({ code: "custom", path: [option], message });
      return z.NEVER;
    }
    return {
      inputs: inputs.map(packed),
      target: packed(target),
      functions: [...FUNCTION_NAMES.filter((name) => functions.includes(name)), ...ownAmong(functions)],
      constants,
    };
  });

/**
 * Symbolic regression on a table, scored by summed squared error. The functions are protected: x/0 = 0, `sqrt` and
 * `log` take the magnitude, and log 0 = 0. A `Float64Array` is used without a copy, so leave it unchanged.
 */
export const regression = definePart({
  role: "problem",
  name: "regression",
  description: "Symbolic regression on a table",
  schema: regressionOptions,
  create: ({ inputs, target, functions, constants }): Problem => {
    const primitives = new RegressionPrimitives({
      functions: functionsNamed(functions),
      inputs: inputs.map(({ name }) => name),
      constants,
    });
    const dataset = { inputs: inputs.map(({ values }) => values), target: target.values };
    const problem: TableProblem = {
      ...leastSquaresProblem(target.name, primitives, () => dataset),
      splitting: rowSplitting(primitives, dataset),
    };
    return problem;
  },
});

function packed({ name, values }: GivenColumn): { name: string; values: Float64Array } {
  return { name, values: values instanceof Float64Array ? values : Float64Array.from(values) };
}

function repetitionIn(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) return `must not repeat a name, but ${JSON.stringify(name)} is used twice`;
    seen.add(name);
  }
  return undefined;
}

function sizeComplaint(rows: number, columns: number): string | undefined {
  const most = Math.min(TABLE_LIMITS.rows, Math.floor(TABLE_LIMITS.cells / columns));
  if (rows >= 1 && rows <= most) return undefined;
  return `must have from 1 to ${grouped(most)} rows in a table of ${grouped(columns)} columns, not ${grouped(rows)}`;
}

function valuesComplaint(columns: readonly GivenColumn[], target: GivenColumn): string | undefined {
  const rows = target.values.length;
  for (const { name, values } of columns) {
    const quoted = JSON.stringify(name);
    if (values.length !== rows) {
      return `must have as many rows as the target (${grouped(rows)}), but ${quoted} has ${grouped(values.length)}`;
    }
    for (let row = 0; row < rows; row++) {
      if (Number.isFinite(values[row])) continue;
      const found = typeof values[row] === "number" ? values[row] : "not a number";
      return `must hold only finite numbers, but row ${grouped(row + 1)} of ${quoted} is ${found}`;
    }
  }
  return undefined;
}
