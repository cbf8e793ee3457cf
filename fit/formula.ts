import { InputError } from "../core/input-error.ts";
import { planted } from "../core/portrait.ts";
import type { Forest } from "../core/program/forest.ts";
import { Program } from "../core/program/program.ts";
import {
  FUNCTION_NAMES,
  type FunctionChoice,
  functionsNamed,
  ownAmong,
} from "../problems/regression/functions/index.ts";
import type { Interval } from "../problems/regression/interval.ts";
import type { RegressionPrimitives } from "../problems/regression/primitives.ts";
import type { GivenColumn } from "../problems/regression/regression.ts";
import type { RegressionFunction } from "../problems/regression/regression-function.ts";
import { outputsOf } from "../problems/regression/run-tape.ts";
import { labelOf } from "../problems/table/labels.ts";
import { indicatorOf, type Source, valuesFrom } from "../problems/table/source.ts";
import { columnNamed, quote, type Table } from "../problems/table/table.ts";
import { type Notation, PLAIN, written } from "./export/notation.ts";
import { formulaPrimitives } from "./search/primitives.ts";

/** A column that a formula reads, with the range that it had in the table. */
export interface Input {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  /** @default the numbers in the column of its name */
  readonly source?: Source;
}

export const sourceFor = ({ name, source }: Input): Source => source ?? { column: name };

/** Makes the formulas of one fit. */
export function formulaMaker(
  { inputs, target }: { inputs: readonly Pick<Input, "name" | "source">[]; target: { name: string } },
  ranges: readonly Interval[],
  functions: readonly FunctionChoice[],
): (program: Program) => Formula {
  const described = inputs.map(({ name, source }, index) => ({
    name,
    min: ranges[index][0],
    max: ranges[index][1],
    ...(source && { source }),
  }));
  return (program) => new Formula(target.name, described, program, ownAmong(functions));
}

/** A fitted formula. Its functions are the ordinary ones, with no protection. */
export class Formula {
  readonly target: string;
  /** Only those that it reads. */
  readonly inputs: readonly Input[];
  readonly program: Program;
  /** Those of the user's own that it calls. */
  readonly functions: readonly RegressionFunction[];
  /** Made at the first prediction. It takes far longer than a row does. */
  #planted?: { primitives: RegressionPrimitives; forest: Forest; roots: Int32Array };

  /** @param program A tree over the inputs, or its s-expression. */
  constructor(
    target: string,
    inputs: readonly Input[],
    program: Program | string,
    functions: readonly RegressionFunction[] = [],
  ) {
    this.target = target;
    this.program = typeof program === "string" ? Program.parse(primitivesFor(inputs, functions), program) : program;
    const nodes = nodesOf(this.program).filter(({ value }) => value === undefined);
    const read = new Set(nodes.filter(({ children }) => children.length === 0).map(({ name }) => name));
    this.inputs = inputs.filter(({ name }) => read.has(name));
    this.functions = functions.filter((own) =>
      nodes.some(({ name, children }) => name === own.name && children.length > 0),
    );
  }

  /** Its nodes: every number, column and operation counts as one. */
  get size(): number {
    return this.program.size;
  }

  /** In ordinary notation, with every digit that it has. */
  get expression(): string {
    return this.writtenIn(PLAIN);
  }

  writtenIn(notation: Notation): string {
    return written(this.program, functionsNamed([...FUNCTION_NAMES, ...this.functions]), notation);
  }

  /** NaN where the formula has no value. A column of categories takes its text. */
  predict(row: Readonly<Record<string, number | boolean | string>>): number {
    const columns = this.inputs.map((input) => {
      const { column, category } = sourceFor(input);
      const cell = row[column];
      if (category && cell !== undefined)
        return Float64Array.of(indicatorOf(category, labelOf(String(cell)), () => `column ${quote(column)}`));
      if (typeof cell === "number" || typeof cell === "boolean") return Float64Array.of(Number(cell));
      throw new InputError(`the formula needs a ${category ? "category" : "number"} for ${quote(column)}`);
    });
    return this.predictColumns(columns, 1)[0];
  }

  /** One prediction for each row, or NaN where an input is missing or the formula has no value. */
  predictTable(table: Table): Float64Array {
    return this.predictColumns(this.columnsIn(table), table.lines.length);
  }

  /** The table's numbers for each of `inputs`. */
  columnsIn(table: Table): Float64Array[] {
    const sources = this.inputs.map(sourceFor);
    const names = [...new Set(sources.map(({ column }) => column))];
    const columns = names.map((name) => columnNamed(table, name));
    columns.forEach((column, index) => {
      const other = columns.lastIndexOf(column);
      if (other === index) return;
      const both = `${quote(names[index])} and ${quote(names[other])}`;
      throw new InputError(`${table.name} has only the column ${quote(column.name)}, but the formula needs ${both}.`);
    });
    return sources.map((source) => valuesFrom(table, source));
  }

  /** @param columns One for each of `inputs`. */
  predictColumns(columns: readonly Float64Array[], rows: number): Float64Array {
    if (!this.#planted) {
      const primitives = primitivesFor(this.inputs, this.functions);
      this.#planted = { primitives, ...planted(primitives, this.program) };
    }
    const { forest, primitives, roots } = this.#planted;
    const [outputs] = outputsOf(forest, primitives, roots, columns, rows);
    for (let row = 0; row < rows; row++) if (!Number.isFinite(outputs[row])) outputs[row] = Number.NaN;
    return outputs;
  }

  toString(): string {
    return `${PLAIN.input(this.target)} = ${this.expression}`;
  }

  toJSON(): string {
    return this.toString();
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}

/** From columns that go by the inputs' names: for these of their rows, or else for all. */
export function predictionsOf(
  formula: Formula,
  columns: readonly GivenColumn[],
  rows?: readonly number[],
): Float64Array {
  const read = formula.inputs.map(({ name }) => {
    const { values } = columns.find((column) => column.name === name) as GivenColumn;
    return rows ? Float64Array.from(rows, (row) => values[row]) : (values as Float64Array);
  });
  return formula.predictColumns(read, (rows ?? columns[0].values).length);
}

function primitivesFor(inputs: readonly Input[], own: readonly RegressionFunction[]): RegressionPrimitives {
  return formulaPrimitives(
    [...FUNCTION_NAMES, ...own],
    inputs.map(({ name }) => name),
  );
}

function nodesOf(program: Program): Program[] {
  return [program, ...program.children.flatMap(nodesOf)];
}
