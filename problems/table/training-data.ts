import { InputError } from "../../core/input-error.ts";
import { newColumn } from "./shared-columns.ts";
import { valuesFrom } from "./source.ts";
import { type Column, columnNamed, columnsLike, listColumns, quote, type Table } from "./table.ts";
import { isConstant, type Reason, reasonToSetAside, targetOf, type Variable, variablesOf } from "./variables.ts";

export type { Variable };

export interface SetAside {
  readonly name: string;
  readonly reason: Reason;
}

export interface TrainingOptions {
  /** The column to predict. */
  readonly target?: string | undefined;
  /** The only columns to predict it from, none of which is set aside for its name. @default all others */
  readonly columns?: readonly string[];
  /** Columns to leave out. */
  readonly ignore?: readonly string[];
  /** The column that says how much each row counts. */
  readonly weights?: string;
}

export interface TrainingData {
  readonly inputs: Variable[];
  readonly target: Variable;
  readonly weights?: Float64Array;
  readonly weightColumn?: string;
  readonly setAside: SetAside[];
  /** How many rows lacked the target or an input. */
  readonly droppedRows: number;
  /** The line of the file for each row that was kept. */
  readonly lines: Uint32Array;
}

/** Picks the complete rows, and the columns that can predict `target`. */
export function trainingData(table: Table, options: TrainingOptions = {}): TrainingData {
  if (options.target === undefined) {
    throw new InputError(`${table.name}: name the target, the column to predict. ${listColumns(table)}`);
  }
  const targetColumn = columnNamed(table, options.target);
  const wholeTarget = targetOf(table, targetColumn);
  if (table.lines.length < 2) throw new InputError(`${table.name} has only one row. Training needs at least two.`);
  const weightColumn = options.weights === undefined ? undefined : columnNamed(table, options.weights);
  const others = inputColumns(table, options, targetColumn, weightColumn);

  const reasons = new Map(
    others.map((column) => [column, options.columns ? undefined : reasonToSetAside(table, column)]),
  );
  // A count of the rows is what there is to go by, if nothing else is.
  if (![...reasons.values()].includes(undefined))
    for (const [column, reason] of reasons) if (reason === "identifier") reasons.delete(column);
  const candidates = others.filter((column) => !reasons.get(column)).flatMap((column) => variablesOf(table, column));
  refuseUnlabelledTotals(table, [
    wholeTarget,
    ...candidates.filter(({ source }) => !source?.category && !source?.boolean),
  ]);
  const weighing = weightColumn ? [weightsOf(table, weightColumn)] : [];
  const {
    variables: [target, ...complete],
    lines,
  } = completeRows(table, [wholeTarget, ...candidates, ...weighing], 2);
  const weights = weightColumn && complete.pop()?.values;
  if (isConstant(target.values)) {
    throw new InputError(`${table.name}: the target ${quote(target.name)} never varies, so there is nothing to learn.`);
  }

  const inputs = withCategoriesSeen(complete).filter(({ values }) => !isConstant(values));
  const used = new Set(inputs.map(({ source }) => source?.column));
  const setAside = others
    .filter(({ name }) => !used.has(name))
    .map((column) => ({ name: column.name, reason: reasons.get(column) ?? "constant" }));
  if (inputs.length === 0) {
    const list = setAside.map(({ name, reason }) => `${quote(name)} (${reason})`).join(", ");
    const detail = list ? `Set aside: ${list}.` : listColumns(table);
    throw new InputError(`${table.name} has no column of numbers to predict ${quote(target.name)} from. ${detail}`);
  }
  return {
    inputs,
    target,
    ...(weights && { weights, weightColumn: weightColumn.name }),
    setAside,
    droppedRows: table.lines.length - lines.length,
    lines,
  };
}

/** The complete rows of another table, read as those of the training data were, with weights if it has that column. */
export function testData(
  table: Table,
  { inputs, target, weightColumn }: Pick<TrainingData, "inputs" | "target" | "weightColumn">,
): TrainingData {
  const wanted = [target, ...inputs].map(({ name, source = { column: name } }) => ({
    name,
    values: valuesFrom(table, source),
    source,
  }));
  const isWeighted = weightColumn !== undefined && columnsLike(table, weightColumn).length > 0;
  const weighing = isWeighted ? [weightsOf(table, columnNamed(table, weightColumn))] : [];
  const { variables, lines } = completeRows(table, [...wanted, ...weighing], 1);
  return {
    inputs: variables.slice(1, wanted.length),
    target: variables[0],
    ...(isWeighted && { weights: variables[wanted.length].values, weightColumn }),
    setAside: [],
    droppedRows: table.lines.length - lines.length,
    lines,
  };
}

/** The names in a typed list such as `a,b`, unless that is itself the name of a column. */
export function namesListedIn(table: Table, list: string): string[] {
  return columnsLike(table, list).length > 0 ? [list] : list.split(",").filter((name) => name.trim() !== "");
}

function inputColumns(
  table: Table,
  { columns, ignore = [] }: TrainingOptions,
  target: Column,
  weights?: Column,
): Column[] {
  const [chosen, ignored] = [columns, ignore].map((names) => names?.map((name) => columnNamed(table, name)));
  const roles = { "the target": [target], "the weights": [weights], "an input": chosen, ignored };
  for (const column of table.columns) {
    const [first, second] = Object.entries(roles).filter(([, members]) => members?.includes(column));
    if (second)
      throw new InputError(
        `${table.name}: the column ${quote(column.name)} cannot be both ${first[0]} and ${second[0]}.`,
      );
  }
  return table.columns.filter(
    (column) => chosen?.includes(column) ?? !(column === target || column === weights || ignored?.includes(column)),
  );
}

function weightsOf(table: Table, column: Column): Variable {
  const values = valuesFrom(table, { column: column.name });
  const row = values.findIndex((weight) => weight < 0);
  if (row < 0) return { name: column.name, values };
  throw new InputError(
    `${table.name}, line ${table.lines[row]}, column ${quote(column.name)}: a weight cannot be negative.`,
  );
}

/** A category that only dropped rows had was never fitted. */
function withCategoriesSeen(variables: readonly Variable[]): Variable[] {
  const absent = variables.filter(({ source, values }) => source?.category && !values.includes(1));
  return variables.map((variable) => {
    const { source } = variable;
    if (!source?.category) return variable;
    const isAbsent = (label: string): boolean =>
      absent.some((other) => other.source?.column === source.column && other.source.category?.is.includes(label));
    const among = source.category.among.filter((label) => !isAbsent(label));
    return { ...variable, source: { ...source, category: { ...source.category, among } } };
  });
}

function completeRows(
  table: Table,
  variables: Variable[],
  least: 1 | 2,
): { variables: Variable[]; lines: Uint32Array } {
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
  if (most === 0) return { variables, lines: table.lines };
  const kept = Uint32Array.from(incomplete.keys()).filter((row) => !incomplete[row]);
  if (kept.length < least) {
    throw new InputError(
      `${table.name} has ${least === 1 ? "no" : "fewer than two"} complete rows. Column ${quote(variables[gaps.indexOf(most)].name)} is ` +
        `missing in ${most} of ${incomplete.length}: fill it in, or leave it out with --ignore ({ ignore }).`,
    );
  }
  return {
    variables: variables.map((variable) => {
      const values = newColumn(kept.length);
      for (let place = 0; place < kept.length; place++) values[place] = variable.values[kept[place]];
      return { ...variable, values };
    }),
    lines: kept.map((row) => table.lines[row]),
  };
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
