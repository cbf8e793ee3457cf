import Papa from "papaparse";
import type { Logged } from "./log-event.ts";

/** The columns of a table of generations. With `demes`, a row may also be one deme's. */
export class CsvRows {
  readonly header: string;
  private readonly measures: readonly string[];
  private readonly demes: boolean;

  constructor(measures: readonly string[], demes: boolean) {
    const names = ["run", "seed", "generation", ...(demes ? ["deme"] : []), "best", "meanSize", "evaluations"];
    // The library's own pattern misses a formula that has a line break in it.
    this.header = `${Papa.unparse([[...names, ...measures]], { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ })}\n`;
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
