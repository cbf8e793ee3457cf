import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { InputError, messageOf } from "../../core/input-error.ts";
import { type TableOptions, tableFromPieces } from "../../problems/table/decode-table.ts";
import { pastLimit, type Table, tableLimits } from "../../problems/table/table.ts";

/** Reads a file of separated values, the same packed with gzip, or an .xlsx workbook. */
export async function readTable(path: string, options: TableOptions = {}): Promise<Table> {
  try {
    if ((await stat(path)).size > tableLimits.bytes) throw pastLimit(path, tableLimits.bytes, "bytes");
    return await tableFromPieces(createReadStream(path), path, options);
  } catch (error) {
    throw explain(error, path);
  }
}

function explain(error: unknown, path: string): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (code === undefined) return error;
  if (code === "ENOENT") return new InputError(`${path} does not exist.`);
  if (code === "EISDIR") return new InputError(`${path} is a folder, not a table.`);
  return new InputError(`${path} cannot be read (${messageOf(error)}).`);
}
