import { checkedFitOptions, DEFAULT_GENERATIONS, type FitOptions } from "../../../fit/fit.ts";
import { FUNCTION_NAMES } from "../../../problems/regression/functions/index.ts";
import type { TableOptions } from "../../../problems/table/decode-table.ts";
import { namesAmong, overridden } from "../../cli/flags/choices.ts";
import { number } from "../../cli/flags/flag.ts";
import { fileFlags } from "../../cli/flags/tables/table-flags.ts";
import { commandLine, type Field, flagsFrom, type Settings, wordsFor } from "./field.ts";
import { enclosed, sourceOf } from "./typescript.ts";

/** All that decides a fit. */
export interface FitRequest {
  readonly file: File;
  /** Of `FILE_FIELDS` and `SEARCH_FIELDS`. */
  readonly settings: Settings;
  readonly target: string;
  readonly ignore: readonly string[];
}

export const FILE_FIELDS: readonly Field[] = [
  { name: "sheet", label: "Sheet", flag: fileFlags.flags.sheet },
  { name: "encoding", label: "Encoding", flag: fileFlags.flags.encoding },
  { name: "header", label: "It has no header", flag: fileFlags.flags.header },
];

export const SEARCH_FIELDS: readonly Field[] = [
  { name: "generations", label: "Generations", flag: { ...number, help: "how long to search" } },
  { name: "maxSize", label: "Size limit", flag: { ...number, help: "the most nodes in a formula" } },
  { name: "seed", label: "Seed", flag: { ...number, help: "fixes the result" } },
  {
    name: "functions",
    label: "Functions",
    flag: { ...namesAmong("function", FUNCTION_NAMES), help: "+ and * are always there" },
    choices: FUNCTION_NAMES.map((value) => ({ value, label: value })),
    several: true,
  },
];

export function usualFitValues(): Settings {
  const { maxSize, functions } = checkedFitOptions({});
  const search = { generations: `${DEFAULT_GENERATIONS}`, maxSize: `${maxSize}`, functions: `${functions}` };
  return { ...search, seed: "drawn", sheet: "the first", encoding: "utf-8" };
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
