import type { FitOptions } from "../../../fit/fit.ts";
import type { TableOptions } from "../../../problems/table/decode-table.ts";
import { overridden } from "../../cli/flags/choices.ts";
import { searchFlags } from "../../cli/flags/fit.ts";
import { commandLine } from "../../cli/flags/flag.ts";
import { fileFlags } from "../../cli/flags/tables/table-flags.ts";
import { fieldsOf, flagsFrom, type Settings, wordsFor } from "./field.ts";
import { enclosed, sourceOf } from "./typescript.ts";

/** All that decides a fit. */
export interface FitRequest {
  readonly file: File;
  /** Of `FILE_FIELDS` and `SEARCH_FIELDS`. */
  readonly settings: Settings;
  readonly target: string;
  readonly ignore: readonly string[];
}

export const FIT_GROUPS = [fileFlags, searchFlags];
const field = fieldsOf(FIT_GROUPS);

export const FILE_FIELDS = [
  field("sheet", "Sheet"),
  field("encoding", "Encoding"),
  field("header", "It has no header"),
];

export const SEARCH_FIELDS = [
  field("generations", "Generations", { brief: true }),
  field("seed", "Seed", { brief: true }),
  field("maxSize", "Size limit", { brief: true }),
  field("holdOut", "Share held out", { brief: true }),
  field("functions", "Functions", { several: true }),
  field("loss", "Loss"),
];

export function usualFitValues(): Settings {
  const usual = Object.entries(searchFlags.defaults).map(([name, value]) => [name, String(value)]);
  return { ...Object.fromEntries(usual), seed: "drawn", sheet: "the first", encoding: "utf-8" };
}

export const tableOptionsOf = (settings: Settings): TableOptions => overridden({}, flagsFrom(FILE_FIELDS, settings));
export const fitOptionsOf = (settings: Settings): FitOptions => overridden({}, flagsFrom(SEARCH_FIELDS, settings));

export function fitCommandLine({ file: { name }, settings, target, ignore }: FitRequest): string {
  const columns = ["--target", target, ...ignore.flatMap((column) => ["--ignore", column])];
  const path = name.startsWith("-") ? `./${name}` : name;
  return commandLine(["fit", path, ...columns, ...wordsFor([...FILE_FIELDS, ...SEARCH_FIELDS], settings)]);
}

export function fitTypeScript({ file, settings, target, ignore }: FitRequest): string {
  const reading = [file.name, tableOptionsOf(settings)].map((value) => sourceOf(value)).filter((text) => text !== "{}");
  return `import { fit, readTable, trainingData } from "skerry";

const table = await readTable${enclosed("(", reading, ")")};
const data = trainingData(table, ${sourceOf({ target, ignore }, undefined, { ignore: [] })});
const { formula } = await fit(data, ${sourceOf(fitOptionsOf(settings))});
console.log(String(formula));
`;
}
