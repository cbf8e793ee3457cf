import { InputError } from "../core/input-error.ts";
import { Forest } from "../core/program/forest.ts";
import { Program } from "../core/program/program.ts";
import { FUNCTION_NAMES, functionsNamed } from "../problems/regression/functions/index.ts";
import type { RegressionPrimitives } from "../problems/regression/primitives.ts";
import { outputsOf } from "../problems/regression/run-tape.ts";
import { columnNamed, numbersOf, quote, type Table } from "../problems/table/table.ts";
import { type Notation, PLAIN, written } from "./export/notation.ts";
import { formulaPrimitives } from "./search/primitives.ts";

/** A column that a formula reads, with the range that it had in the table. */
export interface Input {
  readonly name: string;
  readonly min: number;
  readonly max: number;
}

/** A fitted formula. Its functions are the ordinary ones, with no protection. */
export class Formula {
  readonly target: string;
  /** Only those that it reads. */
  readonly inputs: readonly Input[];
  readonly program: Program;

  /** @param program A tree over the inputs, or its s-expression. */
  constructor(target: string, inputs: readonly Input[], program: Program | string) {
    this.target = target;
    this.program = typeof program === "string" ? Program.parse(primitivesFor(inputs), program) : program;
    const read = new Set(namesIn(this.program));
    this.inputs = inputs.filter(({ name }) => read.has(name));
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
    return written(this.program, functionsNamed(FUNCTION_NAMES), notation);
  }

  /** NaN where the formula has no value. */
  predict(row: Readonly<Record<string, number>>): number {
    const columns = this.inputs.map(({ name }) => {
      if (typeof row[name] !== "number") throw new InputError(`the formula needs a number for ${quote(name)}`);
      return Float64Array.of(row[name]);
    });
    return this.predictColumns(columns, 1)[0];
  }

  /** One prediction for each row, or NaN where an input is missing or the formula has no value. */
  predictTable(table: Table): Float64Array {
    return this.predictColumns(this.columnsIn(table), table.lines.length);
  }

  /** The table's column for each of `inputs`. */
  columnsIn(table: Table): Float64Array[] {
    const columns = this.inputs.map(({ name }) => columnNamed(table, name));
    return columns.map((column, index) => {
      const other = columns.findIndex((rival, place) => rival === column && place !== index);
      if (other >= 0) {
        const both = [index, other].map((place) => quote(this.inputs[place].name)).join(" and ");
        throw new InputError(`${table.name} has only the column ${quote(column.name)}, but the formula needs ${both}.`);
      }
      return column.kind === "empty" ? new Float64Array(table.lines.length).fill(Number.NaN) : numbersOf(column);
    });
  }

  /** @param columns One for each of `inputs`. */
  predictColumns(columns: readonly Float64Array[], rows: number): Float64Array {
    const primitives = primitivesFor(this.inputs);
    const forest = new Forest(primitives);
    const root = this.program.addTo(forest);
    const [outputs] = outputsOf(forest, primitives, Int32Array.of(root), columns, rows);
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

function primitivesFor(inputs: readonly Input[]): RegressionPrimitives {
  return formulaPrimitives(
    FUNCTION_NAMES,
    inputs.map(({ name }) => name),
  );
}

function namesIn({ name, value, children }: Program): string[] {
  return children.length === 0 && value === undefined ? [name] : children.flatMap(namesIn);
}
