import { InputError } from "../../core/input-error.ts";
import { TableParser } from "./parse-table.ts";
import type { LayoutOptions } from "./reading/layout.ts";
import { pastLimit, quote, type Table, tableLimits } from "./table.ts";

export interface TableOptions extends LayoutOptions {
  /** Of a text file: any label that `TextDecoder` knows. @default "utf-8" */
  readonly encoding?: string;
  /** Of a workbook. @default the first that holds something */
  readonly sheet?: string;
}

type Pieces = AsyncIterable<Uint8Array<ArrayBuffer>>;

const GZIP = "\x1f\x8b";
const ZIP = "PK\x03\x04";
/** A tar archive has its signature after the name and other details of its first file. */
const TAR = /^.{257}ustar/s;
const PEEKED_BYTES = 263;
/** By how they begin: files that people give by mistake, for which no encoding is the remedy. */
const OTHER_FILES: Readonly<Record<string, string>> = {
  "\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password. Save it as a plain .xlsx or CSV",
  "\xfd7zXZ": "packed with xz. Unpack it first",
  "(\xb5/\xfd": "packed with zstd. Unpack it first",
  [GZIP]: "packed with gzip twice. Unpack it first",
  BZh9: "packed with bzip2. Unpack it first",
  "PAR1\x15": "a Parquet file. Save it as CSV",
  "\x93NUMPY": "a NumPy array. Save it with savetxt",
  ...Object.fromEntries(['{"', '[{"', "{\n ", "[\n "].map((start) => [start, "JSON. Save its table as CSV"])),
  ...Object.fromEntries(
    ["<!DOCTYP", "<!doctyp", "<html", "<?xml"].map((start) => [start, "HTML or XML. Save its table as CSV"]),
  ),
  "%PDF-": "a PDF. Save its table as CSV",
};

/** Reads a table from the bytes of a file: text, the same packed with gzip, or an .xlsx workbook. */
export function decodeTable(
  bytes: Blob | ArrayBuffer | Uint8Array,
  name = "the table",
  options: TableOptions = {},
): Promise<Table> {
  return tableFromPieces(piecesOf(new Blob([bytes as BlobPart]).stream()), name, options);
}

/** Text is read piece by piece, so that only its numbers are held in memory. */
export async function tableFromPieces(pieces: Pieces, name: string, options: TableOptions): Promise<Table> {
  return peeking(pieces, name, (start, bytes) =>
    start.startsWith(GZIP)
      ? peeking(gunzipped(bytes, name), `${name}, unpacked,`, (...unpacked) => readUnpacked(...unpacked, name, options))
      : readUnpacked(start, bytes, name, options),
  );
}

async function readUnpacked(start: string, bytes: Pieces, name: string, options: TableOptions): Promise<Table> {
  if (start.startsWith(ZIP)) return (await import("./reading/workbook.ts")).readWorkbook(bytes, name, options);
  const [, other] = Object.entries(OTHER_FILES).find(([signature]) => start.startsWith(signature)) ?? [];
  if (other) throw new InputError(`${name} is ${other}.`);
  if (TAR.test(start) && start.includes("\0")) throw new InputError(`${name} is a tar archive. Unpack it first.`);
  if (options.sheet !== undefined) throw new InputError(`${name} is no workbook, so it has no sheets.`);
  return readText(bytes, name, options);
}

async function readText(bytes: Pieces, name: string, { encoding = "utf-8", header }: TableOptions): Promise<Table> {
  const decoder = orElse(
    () => new TextDecoder(encoding, { fatal: true }),
    () => new InputError(`there is no encoding ${quote(encoding)}. Try utf-8, windows-1252, utf-16 or shift_jis.`),
  );
  const parser = new TableParser(name, { header });
  const decoded = (piece?: Uint8Array): string =>
    orElse(
      () => decoder.decode(piece, { stream: piece !== undefined }),
      () => notText(name, encoding),
    );
  for await (const piece of bytes) parser.write(decoded(piece));
  parser.write(decoded());
  return parser.end();
}

function notText(file: string, encoding: string): InputError {
  return new InputError(
    `${file} is not ${encoding.toUpperCase()} text. Save it as UTF-8, or name its encoding with --encoding ({ encoding }): ` +
      'a spreadsheet\'s plain CSV is often windows-1252, and its "Unicode text" is utf-16.',
  );
}

function orElse<Value>(attempt: () => Value, refusal: () => InputError): Value {
  try {
    return attempt();
  } catch {
    throw refusal();
  }
}

/** Gives `read` the first bytes, as characters, and then all of them, within the limit. */
async function peeking(
  pieces: Pieces,
  name: string,
  read: (start: string, all: Pieces) => Promise<Table>,
): Promise<Table> {
  const iterator = pieces[Symbol.asyncIterator]();
  let next = await iterator.next();
  async function* all(): Pieces {
    for (let total = 0; !next.done; next = await iterator.next()) {
      total += next.value.length;
      if (total > tableLimits.bytes) throw pastLimit(name, tableLimits.bytes, "bytes");
      yield next.value;
    }
  }
  try {
    return await read(next.done ? "" : String.fromCharCode(...next.value.subarray(0, PEEKED_BYTES)), all());
  } finally {
    await iterator.return?.();
  }
}

async function* gunzipped(packed: Pieces, name: string): Pieces {
  const iterator = packed[Symbol.asyncIterator]();
  const source = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  try {
    yield* piecesOf(source.pipeThrough(new DecompressionStream("gzip")));
  } catch (cause) {
    throw new InputError(`${name} is cut short or damaged, and cannot be unpacked.`, { cause });
  }
}

/** Safari's streams are not iterable. */
async function* piecesOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Pieces {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}
