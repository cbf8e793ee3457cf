import { InputError } from "../../core/input-error.ts";
import { findLayout, type LayoutOptions, overlongRow } from "./reading/layout.ts";
import { splitRows } from "./reading/rows.ts";
import { TableBuilder } from "./reading/table-builder.ts";
import { type Table, tableLimits } from "./table.ts";

export const pieceLength = 65_536;

/** Reads a table from text. `name` is what errors call it. */
export function parseTable(text: string, name = "the table", { header }: LayoutOptions = {}): Table {
  const parser = new TableParser(name, { header });
  parser.write(text.replace(/^\uFEFF/, ""));
  return parser.end();
}

type ParserOptions = Parameters<typeof findLayout>[3];

export class TableParser {
  readonly #file: string;
  readonly #options: ParserOptions;
  #builder: TableBuilder | undefined;
  #unread = "";
  #line = 1;
  #endedInReturn = false;

  constructor(file: string, options: ParserOptions) {
    this.#file = file;
    this.#options = options;
  }

  write(text: string): void {
    for (let at = 0; at < text.length; at += pieceLength) this.#writePiece(text.slice(at, at + pieceLength));
  }

  #writePiece(piece: string): void {
    if (piece.includes("\0")) {
      throw new InputError(
        `${this.#file} holds NUL characters, so it is not UTF-8 text. If it is UTF-16, give --encoding utf-16 ({ encoding }).`,
      );
    }
    const halfOfLineEnd = this.#endedInReturn && piece.startsWith("\n");
    this.#endedInReturn = piece.endsWith("\r");
    this.#unread += piece.slice(Number(halfOfLineEnd)).replace(/\r\n?/g, "\n");
    // The layout is judged from a start long enough to hold any row.
    if (this.#builder || this.#unread.length > tableLimits.charactersInRow) this.#read(true);
  }

  end(): Table {
    this.#unread += "\n";
    return this.#read(false).finish();
  }

  #read(moreFollows: boolean): TableBuilder {
    this.#builder ??= new TableBuilder(this.#file, findLayout(this.#unread, moreFollows, this.#file, this.#options));
    const { rows, rest, nextLine } = splitRows(this.#unread, this.#builder.layout.separator, this.#line, moreFollows);
    for (const row of rows) this.#builder.add(row);
    if (rest.length > tableLimits.charactersInRow) throw overlongRow(this.#file, nextLine);
    this.#unread = rest;
    this.#line = nextLine;
    return this.#builder;
  }
}
