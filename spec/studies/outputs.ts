import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";

export const textOf = (folder, name) => readFileSync(join(folder, name), "utf8");

export const rowsOf = (folder, name) =>
  Papa.parse(textOf(folder, name), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

/** Everything that must not depend on where, or in how many goes, a study was run. */
export const dataOf = (folder) =>
  ["runs.csv", "generations.csv", "curves.csv", "comparisons.csv", "programs.jsonl"].map((name) =>
    textOf(folder, name),
  );
