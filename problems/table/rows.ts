import Papa from "papaparse";

export interface Row {
  /** The line on which the row starts. A quoted cell may run over several. */
  readonly line: number;
  readonly lastLine: number;
  readonly cells: readonly string[];
  /** How many cells there are up to the last one that is not empty. */
  readonly extent: number;
  readonly badQuote: boolean;
}

interface Split {
  readonly rows: Row[];
  /** The unfinished last row, and its line. */
  readonly rest: string;
  readonly nextLine: number;
}

/** Splits text whose lines end in \n into rows of trimmed cells, leaving out the blank ones. */
export function splitRows(text: string, separator: string, firstLine: number, moreFollows: boolean): Split {
  const parser = new Papa.Parser({ delimiter: separator, newline: "\n", fastMode: false });
  const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, moreFollows);
  const badRows = new Set(errors.map((error) => error.row));
  const hasQuotes = text.includes('"');
  const rows: Row[] = [];
  let nextLine = firstLine;
  data.forEach((cells, index) => {
    const line = nextLine++;
    let extent = 0;
    for (let at = 0; at < cells.length; at++) {
      const cell = cells[at];
      if (hasQuotes && cell.includes("\n")) nextLine += cell.split("\n").length - 1;
      // papaparse leaves the quotes on a cell that has spaces before them.
      cells[at] = (hasQuotes && cell[0] === " " ? cell.replace(/^ +"(.*)" *$/, "$1") : cell).trim();
      if (cells[at] !== "") extent = at + 1;
    }
    if (extent > 0) rows.push({ line, lastLine: nextLine - 1, cells, extent, badQuote: badRows.has(index) });
  });
  return { rows, rest: text.slice(meta.cursor), nextLine };
}
