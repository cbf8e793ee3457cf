import { InputError } from "../../../../core/input-error.ts";
import { count } from "../../../../core/numbers.ts";
import { readTable } from "../../../../platform/node/read-table.ts";
import { quote, type Table } from "../../../../problems/table/table.ts";
import { namesListedIn, type TrainingData, testData, trainingData } from "../../../../problems/table/training-data.ts";
import type { FileFlags, TableFlags } from "./table-flags.ts";

/** Reads a table, and says on standard error what it skips. */
export async function loadTable(path: string, { encoding, header, sheet }: FileFlags): Promise<Table> {
  const table = await readTable(path, { encoding, header, sheet });
  const [read, ...others] = table.sheets ?? [];
  if (sheet === undefined && others.length > 0)
    console.error(`${path}: read the sheet ${quote(read)}; --sheet chooses ${others.map(quote).join(" or ")}`);
  for (const line of table.footerLines) console.error(`${table.name}: skipped line ${line}, a total or a note`);
  return table;
}

/** Reads a table to learn from, and says on standard error what it leaves out. */
export async function loadTrainingData(path: string, flags: TableFlags): Promise<TrainingData> {
  const { target, weights } = flags;
  const table = await loadTable(path, flags);
  if (target === undefined) {
    const columns = table.columns.map(({ name }) => JSON.stringify(name)).join(", ");
    throw new InputError(`say with --target which column of ${path} to predict: ${columns}`);
  }
  const [columns, ignore] = [flags.columns, flags.ignore].map((lists) =>
    lists?.flatMap((list) => namesListedIn(table, list)),
  );
  const data = trainingData(table, { target, columns, ignore, weights });
  for (const { name, reason } of data.setAside) {
    const remedy = reason === "identifier" ? "; to use it, name it in --columns" : "";
    console.error(`${path}: set aside the column ${JSON.stringify(name)} (${reason})${remedy}`);
  }
  reportCategories(path, data);
  reportDropped(path, data);
  return data;
}

export async function loadTestData(path: string, training: TrainingData, flags: FileFlags): Promise<TrainingData> {
  // The sheet that was named is one of the other file.
  const data = testData(await loadTable(path, { ...flags, sheet: undefined }), training);
  if (training.weightColumn !== undefined && !data.weights)
    console.error(`${path}: there is no column ${quote(training.weightColumn)}, so its rows all count the same`);
  reportDropped(path, data);
  return data;
}

function reportCategories(path: string, { target, inputs }: TrainingData): void {
  const sources = [target, ...inputs].flatMap(({ source }) => source ?? []);
  for (const [column, among] of new Map(sources.map(({ column, category }) => [column, category?.among]))) {
    const labels = among?.map((label) => (label ? quote(label) : "blank")).join(", ");
    if (labels) console.error(`${path}: the column ${quote(column)} holds the categories ${labels}`);
  }
  for (const { category } of sources)
    if (category && category.is.length > 1)
      console.error(`${path}: took ${category.is.map(quote).join(" and ")} for one category`);
}

function reportDropped(path: string, { droppedRows }: TrainingData): void {
  if (droppedRows > 0) console.error(`${path}: dropped ${count(droppedRows, "row")} with missing values`);
}
