import { InputError } from "../../../core/input-error.ts";
import { count } from "../../../core/numbers.ts";
import { EXPORT_LANGUAGES, exportFormula } from "../../../fit/export/export.ts";
import { fit } from "../../../fit/fit.ts";
import { paperMeasures } from "../../../metrics/measures/paper-measures.ts";
import { decodeTable } from "../../../problems/table/decode-table.ts";
import { type Column, quote, type Table } from "../../../problems/table/table.ts";
import { type TrainingData, trainingData } from "../../../problems/table/training-data.ts";
import { fitEvent } from "../../../sinks/log/fit-event.ts";
import { fitNotes } from "../../cli/output/fit-report.ts";
import type { RunSource } from "../../dashboard/run-source.ts";
import { FieldError, type Settings } from "../settings/field.ts";
import { type FitRequest, fitOptionsOf, tableOptionsOf } from "../settings/fit-settings.ts";
import type { Answers, FittedFormula, TablePreview } from "./jobs.ts";

const PREVIEW_ROWS = 8;

export async function previewOf(file: File, settings: Settings): Promise<TablePreview> {
  const { columns, lines, sheets = [], footerLines } = await decodeTable(file, file.name, tableOptionsOf(settings));
  const length = Math.min(PREVIEW_ROWS, lines.length);
  const cellOf = (column: Column, row: number): string =>
    column.labels.texts[column.labels.codes[row]] ?? (column.kind === "numbers" ? String(column.values[row]) : "…");
  return {
    rows: lines.length,
    columns: columns.map((column) => ({
      name: column.name,
      isNumeric: column.kind === "numbers",
      cells: Array.from({ length }, (_, row) => cellOf(column, row)),
    })),
    notes: [
      ...(sheets.length > 1
        ? [`This is the sheet ${quote(sheets[0])}. The others are ${sheets.slice(1).map(quote).join(", ")}.`]
        : []),
      ...footerLines.map((line) => `Skipped line ${line}, a total or a note.`),
    ],
  };
}

export async function fitTable(request: FitRequest, source: RunSource): Promise<Answers["fit"]> {
  const { file, settings } = request;
  const data = dataOf(await decodeTable(file, file.name, tableOptionsOf(settings)), request);
  const result = await fit(data, {
    ...fitOptionsOf(settings),
    measures: paperMeasures(),
    onStart: (run) => void source.watch(run, 0),
  });
  source.next(fitEvent(result, data));
  const { pageOf } = await import("../../fit-page/page.ts");
  return {
    front: result.front.map(({ formula, size, training, validation }) => ({
      size,
      trainingR2: training.r2,
      heldOutR2: validation?.r2,
      isChosen: formula === result.formula,
      exports: Object.fromEntries(
        EXPORT_LANGUAGES.map((language) => [language, exportFormula(formula, language)]),
      ) as FittedFormula["exports"],
    })),
    notes: [
      ...fitNotes(result, data),
      ...data.setAside.map(({ name, reason }) => `Set aside the column ${quote(name)} (${reason}).`),
      ...(data.droppedRows > 0 ? [`Dropped ${count(data.droppedRows, "row")} with missing values.`] : []),
    ],
    report: `<!doctype html>\n<html lang="en"><meta charset="utf-8">\n${pageOf({ result, data, tableName: file.name }).text}`,
  };
}

function dataOf(table: Table, { target, ignore }: FitRequest): TrainingData {
  try {
    return trainingData(table, { target, ignore });
  } catch (cause) {
    throw cause instanceof InputError ? new FieldError("target", cause) : cause;
  }
}
