import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { targetOf } from "../platform/node/files/atomic-file.ts";
import { ForeignFileError } from "../platform/node/files/output-file.ts";
import type { Logged } from "./log/log-event.ts";

/** A spreadsheet saves about ten digits. */
const TOLERANCE = 1e-7;
const FOREIGN = "holds something other than this run's rows";

type Row = string[];

function cellsOf(text: string): Row[] {
  return Papa.parse<Row>(text, { skipEmptyLines: "greedy" }).data;
}

function agrees(cell: string, figure: string): boolean {
  if (cell === "" || figure === "") return cell === figure;
  return Math.abs(Number(cell) - Number(figure)) <= TOLERANCE * Math.abs(Number(figure));
}

/**
 * Carries on the CSV file of a resumed run. The rows up to the checkpoint must add up to what the checkpoint holds,
 * and those after it must come out the same again. Until they have, nothing is written, so no row is ever lost.
 */
export class CsvContinuation {
  private readonly path: string;
  private readonly header: string;
  private readonly force: boolean;
  /** The file's rows up to the checkpoint, and the rows that the run has made since. */
  private earlier = "";
  private made = "";
  /** The file's rows that the run has yet to make again, last first. */
  private expected: Row[] = [];
  private writing = false;

  constructor(path: string, header: string, start: Logged<"start">, force: boolean) {
    this.path = path;
    this.header = header;
    this.force = force;
    const complaint = targetOf(path)?.size ? this.read(readFileSync(path, "utf8"), start) : undefined;
    if (complaint) this.refuse(complaint);
  }

  /** Takes the run's next row, or none, and gives the text that can now be written. */
  add(row = ""): string {
    if (this.writing) return row;
    this.made += row;
    const expected = row === "" ? undefined : this.expected.pop();
    const cells = row.trimEnd().split(",");
    if (expected && !expected.every((cell, column) => agrees(cell, cells[column]))) this.refuse(FOREIGN);
    if (this.expected.length > 0) return "";
    const text = this.header + this.earlier + this.made;
    [this.writing, this.earlier, this.made] = [true, "", ""];
    return text;
  }

  /** For a run that has come to its end: any rows that are left are those of a longer one. */
  end(): string {
    if (this.expected.length > 0) this.refuse(FOREIGN);
    return this.add();
  }

  /** Takes the rows of the file, or says why they are not this run's. */
  private read(
    text: string,
    { run, seed, settings, resumedAt = -1, resumedWith }: Logged<"start">,
  ): string | undefined {
    if (text.trim() === "") return undefined;
    const [columns] = cellsOf(this.header);
    const [names, ...rows] = cellsOf(text);
    const [meanSize, evaluations] = ["meanSize", "evaluations"].map((name) => columns.indexOf(name));
    const generationOf = (row: Row): number => Number(row[2]);
    const saved = resumedWith && [
      String(resumedWith.evaluations),
      ...settings.measures.map((name) => resumedWith.measures[name]).map((at) => (Number.isFinite(at) ? `${at}` : "")),
    ];

    // Without its line break, the last row may be cut short, even within a number.
    const unfinished = /[\r\n]/.test(text.slice(text.trimEnd().length)) ? undefined : rows.pop();
    if (saved && unfinished?.length === columns.length && generationOf(unfinished) === resumedAt) {
      rows.push(unfinished.with(-1, saved[saved.length - 1]));
    }

    const isOwn = (row: Row): boolean =>
      row.length === columns.length &&
      Number(row[0]) === run &&
      Number(row[1]) === seed &&
      !row.map(Number).includes(Number.NaN);
    if (String(names) !== String(columns) || !rows.every(isOwn)) return FOREIGN;

    const earlier = rows.filter((row) => generationOf(row) <= resumedAt);
    // A deme's row has no evaluations.
    const generations = earlier.filter((row) => row[evaluations] !== "");
    // A file that was begun at this checkpoint has only later rows.
    if (generations.length > 0 || (rows.length === 0 && resumedAt >= 0)) {
      const first = generations.length > 0 ? generationOf(generations[0]) : 0;
      const gap = generations.findIndex((row, place) => generationOf(row) !== first + place);
      const missing = first + (gap < 0 ? generations.length : gap);
      if (missing <= resumedAt) return `lacks generation ${missing}, and the checkpoint is at ${resumedAt}`;
      const last = generations[generations.length - 1].slice(evaluations);
      const nodes = generations.reduce((sum, row) => sum + Number(row[meanSize]) * settings.population, 0);
      // The sizes add up to the nodes only if the file has every generation, and the population kept its size.
      const addsUp =
        resumedWith?.individuals !== generations.length * settings.population ||
        agrees(String(nodes), String(resumedWith?.nodes));
      if (!addsUp || !saved?.every((figure, column) => agrees(last[column], figure))) return FOREIGN;
    }
    this.earlier = earlier.map((row) => `${row}\n`).join("");
    this.expected = rows.filter((row) => generationOf(row) > resumedAt).reverse();
    return undefined;
  }

  private refuse(complaint: string): void {
    if (!this.force) throw new ForeignFileError(this.path, complaint);
    [this.earlier, this.expected] = ["", []];
  }
}
