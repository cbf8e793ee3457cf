import { EXPORT_LANGUAGES, exportFormula } from "../../../fit/export/export.ts";
import { cellsOf } from "../../../fit/export/languages/spreadsheet.ts";
import { loadModel } from "../../../fit/export/model-file.ts";
import { quote } from "../../../problems/table/table.ts";
import { chooseName } from "../flags/choices.ts";
import { print } from "../output/standard-output.ts";

export async function exportCommand(path: string, { to, size }: { to: string; size?: number }): Promise<void> {
  const language = chooseName("language", to, EXPORT_LANGUAGES);
  const formula = await loadModel(path, { size });
  await print([exportFormula(formula, language)]);
  if (language !== "spreadsheet" || formula.inputs.length === 0) return;
  const cells = Array.from(cellsOf(formula), ([column, cell]) => `${quote(column)} from ${cell}`);
  console.error(`It reads ${cells.join(", ")}. Paste it into that row, and fill it down.`);
}
