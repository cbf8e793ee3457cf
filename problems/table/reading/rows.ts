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

/** As a separator, it stands for any run of spaces and tabs. */
export const SPACES = " ";

/** Splits text whose lines end in \n into rows of trimmed cells, leaving out the blank ones. */
export function splitRows(text: string, separator: string, firstLine: number, moreFollows: boolean): Split {
  const isSpaced = separator === SPACES;
  const parser = new Papa.Parser({ delimiter: separator, newline: "\n", fastMode: false });
  const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(
    isSpaced ? text.replaceAll("\t", " ") : text,
    0,
    moreFollows,
  );
  const badRows = new Set(errors.map((error) => error.row));
  const hasQuotes = text.includes('"');
  const rows: Row[] = [];
  let nextLine = firstLine;
  data.forEach((parsed, index) => {
    const cells = isSpaced ? wordsIn(parsed) : parsed;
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

/** The mark of a comment is no cell, so it joins the first. */
function wordsIn(cells: readonly string[]): string[] {
  const words = cells.filter((cell) => cell !== "");
  if (words[0] === "#" && words.length > 1) words.splice(0, 2, `# ${words[1]}`);
  return words;
}
