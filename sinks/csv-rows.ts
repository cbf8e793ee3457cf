import Papa from "papaparse";
import type { Logged } from "./log/log-event.ts";

export function fixedColumns(demes: boolean): string[] {
  return ["run", "seed", "generation", ...(demes ? ["deme"] : []), "best", "meanSize", "evaluations"];
}

/** A measure's name, or `measures.NAME` where a fixed figure has that name. */
export function columnNames(measures: readonly string[], fixed: readonly string[]): string[] {
  return measures.map((measure) => {
    let name = measure;
    while (fixed.includes(name) || (name !== measure && measures.includes(name))) name = `measures.${name}`;
    return name;
  });
}

/** The columns of a table of generations. With `demes`, a row may also be one deme's. */
export class CsvRows {
  readonly header: string;
  private readonly measures: readonly string[];
  private readonly demes: boolean;

  constructor(measures: readonly string[], demes: boolean) {
    const names = [...fixedColumns(demes), ...columnNames(measures, fixedColumns(demes))];
    // The library's own pattern misses a formula that has a line break in it.
    this.header = `${Papa.unparse([names], { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ })}\n`;
    this.measures = measures;
    this.demes = demes;
  }

  /** What is invalid or undefined is left empty. */
  row(seed: number | undefined, event: Logged<"generation" | "deme">): string {
    const { run, generation, best, meanSize, measures } = event;
    const [deme, evaluations] = event.type === "deme" ? [event.deme, null] : [null, event.evaluations];
    const cells = [run, seed, generation, ...(this.demes ? [deme] : []), best, meanSize, evaluations];
    for (const name of this.measures) cells.push(measures[name]);
    return `${cells.map((cell) => (Number.isFinite(cell) ? cell : "")).join(",")}\n`;
  }
}
