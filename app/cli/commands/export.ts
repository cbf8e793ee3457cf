import type { ExportLanguage } from "../../../fit/export/export.ts";
import { exportFormula } from "../../../fit/export/export.ts";
import { cellsOf } from "../../../fit/export/languages/spreadsheet.ts";
import { loadModel } from "../../../fit/export/model-file.ts";
import { quote } from "../../../problems/table/table.ts";
import { print } from "../output/standard-output.ts";

export async function exportCommand(
  path: string,
  { to: language, size }: { to: ExportLanguage; size?: number },
): Promise<void> {
  const formula = await loadModel(path, { size });
  await print([exportFormula(formula, language)]);
  if (language !== "spreadsheet" || formula.inputs.length === 0) return;
  const cells = Array.from(cellsOf(formula), ([column, cell]) => `${quote(column)} from ${cell}`);
  console.error(`It reads ${cells.join(", ")}. Paste it into that row, and fill it down.`);
}
