import { count } from "../../../core/numbers.ts";
import { loadModel } from "../../../fit/export/model-file.ts";
import { loadTable } from "../flags/tables/table.ts";
import type { FileFlags } from "../flags/tables/table-flags.ts";
import { print } from "../output/standard-output.ts";

const ROWS_PER_WRITE = 4096;

/** A row without a prediction says NaN, as readers of CSV would skip an empty line. */
export async function predictCommand(
  modelPath: string,
  tablePath: string,
  flags: FileFlags & { size?: number },
): Promise<void> {
  const formula = await loadModel(modelPath, { size: flags.size });
  const table = await loadTable(tablePath, flags);
  const columns = formula.columnsIn(table);
  const predictions = formula.predictColumns(columns, table.lines.length);

  const isIncomplete = (row: number): boolean => columns.some((values) => Number.isNaN(values[row]));
  const isOutside = (row: number): boolean =>
    formula.inputs.some(({ min, max }, input) => columns[input][row] < min || columns[input][row] > max);
  const hasValue = (row: number): boolean => !Number.isNaN(predictions[row]);
  function note(what: string, concerns: (row: number) => boolean): void {
    const lines = table.lines.filter((_, row) => concerns(row));
    if (lines.length > 0)
      console.error(`${tablePath}: ${what} in ${count(lines.length, "row")}, first on line ${lines[0]}`);
  }
  if (table.blankRows > 0) console.error(`${tablePath}: skipped ${count(table.blankRows, "blank row")} amid the data`);
  note("an input is missing, so the prediction is NaN,", isIncomplete);
  note("the formula has no value, so the prediction is NaN,", (row) => !hasValue(row) && !isIncomplete(row));
  note("an input lies outside the range that was fitted", (row) => hasValue(row) && isOutside(row));
  await print(linesOf(predictions));
}

function* linesOf(predictions: Float64Array): Generator<string> {
  yield "prediction\n";
  for (let row = 0; row < predictions.length; row += ROWS_PER_WRITE) {
    yield `${predictions.subarray(row, row + ROWS_PER_WRITE).join("\n")}\n`;
  }
}
