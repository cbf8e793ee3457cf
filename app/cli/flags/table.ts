import { InputError } from "../../../core/input-error.ts";
import { count } from "../../../core/numbers.ts";
import { readTable } from "../../../platform/node/read-table.ts";
import type { Table } from "../../../problems/table/table.ts";
import { type TrainingData, trainingData } from "../../../problems/table/training-data.ts";

/** Reads a table to learn from, and says on standard error what it leaves out. */
export async function loadTrainingData(path: string, target: string | undefined): Promise<TrainingData> {
  const table = await readTable(path);
  if (target === undefined) {
    const columns = table.columns.map(({ name }) => JSON.stringify(name)).join(", ");
    throw new InputError(`say with --target which column of ${path} to predict: ${columns}`);
  }
  const data = trainingData(table, { target });
  for (const { name, reason } of data.setAside)
    console.error(`${path}: set aside the column ${JSON.stringify(name)} (${reason})`);
  if (data.droppedRows > 0) console.error(`${path}: dropped ${count(data.droppedRows, "row")} with missing values`);
  reportFooter(table);
  return data;
}

export function reportFooter({ name, footerLines }: Table): void {
  for (const line of footerLines) console.error(`${name}: skipped line ${line}, a total or a note`);
}
