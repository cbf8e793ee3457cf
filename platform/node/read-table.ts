import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { InputError, messageOf } from "../../core/input-error.ts";
import { notText, pieceLength, TableParser } from "../../problems/table/parse-table.ts";
import { pastLimit, type Table, tableLimits } from "../../problems/table/table.ts";

/** Reads a file of separated values piece by piece, so that only its numbers are held in memory. */
export async function readTable(path: string): Promise<Table> {
  const parser = new TableParser(path);
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    if ((await stat(path)).size > tableLimits.bytes) throw pastLimit(path, tableLimits.bytes, "bytes");
    for await (const bytes of createReadStream(path, { highWaterMark: pieceLength })) {
      parser.write(decoder.decode(bytes, { stream: true }));
    }
    parser.write(decoder.decode());
  } catch (error) {
    throw explain(error, path);
  }
  return parser.end();
}

function explain(error: unknown, path: string): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (code === undefined) return error;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return notText(path);
  if (code === "ENOENT") return new InputError(`${path} does not exist.`);
  if (code === "EISDIR") return new InputError(`${path} is a folder, not a table.`);
  return new InputError(`${path} cannot be read (${messageOf(error)}).`);
}
