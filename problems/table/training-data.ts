import { InputError } from "../../core/input-error.ts";
import { type Column, columnNamed, listColumns, numbersOf, quote, type Table } from "./table.ts";

export interface Variable {
  readonly name: string;
  readonly values: Float64Array;
}

export interface SetAside {
  readonly name: string;
  readonly reason: "text" | "dates" | "empty" | "constant" | "row index" | "unnamed";
}

export interface TrainingData {
  readonly inputs: Variable[];
  readonly target: Variable;
  readonly setAside: SetAside[];
  /** How many rows lacked the target or an input. */
  readonly droppedRows: number;
}

/** What pandas and readr call a row index that they have read back and saved again. */
const indexName = /^(?:Unnamed: 0(?:\.\d+)?|\.\.\.1)$/;

/** Picks the complete rows, and the columns that can predict `target`. */
export function trainingData(table: Table, options: { readonly target?: string | undefined } = {}): TrainingData {
  if (options.target === undefined) {
    throw new InputError(`${table.name}: name the target, the column to predict. ${listColumns(table)}`);
  }
  const targetColumn = columnNamed(table, options.target);
  const wholeTarget = variableOf(targetColumn);
  if (table.lines.length < 2) throw new InputError(`${table.name} has only one row. Training needs at least two.`);

  const others = table.columns.filter((column) => column !== targetColumn);
  const reasons = new Map(others.map((column) => [column.name, reasonToSetAside(column, table)]));
  const candidates = others.filter(({ name }) => !reasons.get(name)).map(variableOf);
  refuseUnlabelledTotals(table, [wholeTarget, ...candidates]);
  const [target, ...complete] = completeRows(table, [wholeTarget, ...candidates]);
  if (isConstant(target.values)) {
    throw new InputError(`${table.name}: the target ${quote(target.name)} never varies, so there is nothing to learn.`);
  }

  for (const { name, values } of complete) if (isConstant(values)) reasons.set(name, "constant");
  const inputs = complete.filter(({ name }) => !reasons.get(name));
  const setAside = [...reasons].flatMap(([name, reason]) => (reason ? [{ name, reason }] : []));
  if (inputs.length === 0) {
    const list = setAside.map(({ name, reason }) => `${quote(name)} (${reason})`).join(", ");
    const detail = list ? `Set aside: ${list}.` : listColumns(table);
    throw new InputError(`${table.name} has no column of numbers to predict ${quote(target.name)} from. ${detail}`);
  }
  return { inputs, target, setAside, droppedRows: table.lines.length - target.values.length };
}

function variableOf(column: Column): Variable {
  return { name: column.name, values: numbersOf(column) };
}

function reasonToSetAside(column: Column, table: Table): SetAside["reason"] | undefined {
  if (indexName.test(column.name)) return "row index";
  if (column.unnamed) return column === table.columns[0] ? "row index" : "unnamed";
  if (column.kind === "numbers") return isConstant(column.values) ? "constant" : undefined;
  return column.kind === "faulty" ? undefined : column.kind;
}

function isConstant(values: Float64Array): boolean {
  const first = values.find((value) => !Number.isNaN(value));
  return values.every((value) => value === first || Number.isNaN(value));
}

function completeRows(table: Table, variables: Variable[]): Variable[] {
  const incomplete = new Uint8Array(table.lines.length);
  const gaps = variables.map(({ values }) => {
    let missing = 0;
    for (let row = 0; row < values.length; row++) {
      if (!Number.isNaN(values[row])) continue;
      incomplete[row] = 1;
      missing++;
    }
    return missing;
  });
  const most = Math.max(...gaps);
  if (most === 0) return variables;
  const kept = Uint32Array.from(incomplete.keys()).filter((row) => !incomplete[row]);
  if (kept.length < 2) {
    throw new InputError(
      `${table.name} has fewer than two complete rows. Column ${quote(variables[gaps.indexOf(most)].name)} is ` +
        `missing in ${most} of ${incomplete.length}: fill it in, or delete it.`,
    );
  }
  return variables.map(({ name, values }) => ({ name, values: new Float64Array(kept).map((row) => values[row]) }));
}

/** In a table of a few rows, the last may be the sum of the others by chance. */
function refuseUnlabelledTotals(table: Table, variables: readonly Variable[]): void {
  const last = table.lines.length - 1;
  const isTotal = ({ values }: Variable): boolean => {
    const sum = values.subarray(0, last).reduce((total, value) => total + (value || 0), 0);
    return Math.abs(values[last] - sum) < Math.abs(sum) / 10_000;
  };
  if (last < 5 || variables.length < 2 || !variables.every(isTotal)) return;
  throw new InputError(
    `${table.name}, line ${table.lines[last]}: each number is the sum of those above it. ` +
      "Delete the row if it holds totals, or move it up if it is data.",
  );
}
