import { EXPORT_LANGUAGES, exportFormula } from "../../../fit/export/export.ts";
import { loadModel } from "../../../fit/export/model-file.ts";
import { chooseName } from "../flags/choices.ts";
import { print } from "../output/standard-output.ts";

export async function exportCommand(path: string, to: string): Promise<void> {
  const language = chooseName("language", to, EXPORT_LANGUAGES);
  await print([exportFormula(await loadModel(path), language)]);
}
