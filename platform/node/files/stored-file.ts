import { createHash } from "node:crypto";
import { type FileHandle, open } from "node:fs/promises";
import type { z } from "zod";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { isLeaf, isPlain, mapValues } from "../../../core/parts/plain-data.ts";
import { LONG_COLUMN, mapColumns, newColumn } from "../../../problems/table/shared-columns.ts";
import { decodePlain, encode } from "../../cbor.ts";
import { writeAtomically } from "./atomic-file.ts";

/** A kind of binary file: a line of text with its name, version and checksum, then its content as CBOR. */
export interface StoredFormat<Content> {
  readonly name: string;
  readonly version: number;
  readonly schema: z.ZodType<Content>;
  /** By earlier version: what turns its content into that of the next. */
  readonly upgrades?: Readonly<Record<number, z.ZodType>>;
  /**
   * If set, long columns follow the CBOR as raw bytes, so that they are written and read without a copy. The CBOR then
   * has `{ $column: [start, end] }` for each, and the line ends with its length.
   */
  readonly holdsTable?: boolean;
}

const MOST_HEADER_BYTES = 200;

const bytesOf = (column: Float64Array): Uint8Array =>
  new Uint8Array(column.buffer, column.byteOffset, column.byteLength);
const checksum = (pieces: readonly Uint8Array[]): string =>
  pieces.reduce((hash, piece) => hash.update(piece), createHash("sha256")).digest("hex");

/** Writes whole or not at all. Unless `replace` is set, a file that is already there makes it fail with EEXIST. */
export async function store<Content>(
  path: string,
  format: StoredFormat<Content>,
  content: Content,
  replace: boolean,
): Promise<void> {
  const columns: Uint8Array[] = [];
  let cells = 0;
  function setApart(column: Float64Array): unknown {
    if (column.length < LONG_COLUMN) return column;
    columns.push(bytesOf(column));
    cells += column.length;
    return { $column: [cells - column.length, cells] };
  }
  const body = encode(format.holdsTable ? mapColumns(content, setApart) : content);
  const header = [format.name, format.version, checksum([body, ...columns]), ...(cells > 0 ? [body.length] : [])];
  // The encoder writes its next value into the same buffer.
  const start = Buffer.concat([Buffer.from(`${header.join(" ")}\n`), body]);
  await writeAtomically(path, [start, ...columns], { exclusive: !replace });
}

interface Sections {
  readonly size: number;
  readonly header: readonly string[];
  readonly body: Uint8Array;
  readonly cells: Float64Array;
}

async function sectionsOf(path: string, withTable: boolean): Promise<Sections> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const start = Buffer.from(await filled(file, new Uint8Array(Math.min(size, MOST_HEADER_BYTES)), 0));
    const bodyAt = start.indexOf("\n") + 1;
    const header = start.toString("latin1", 0, bodyAt - 1).split(" ");
    const cellsAt = /^\d+$/.test(header[3]) ? Math.min(size, bodyAt + Number(header[3])) : size;
    const body = await filled(file, Buffer.allocUnsafe(cellsAt - bodyAt), bodyAt);
    const cells = newColumn(withTable ? Math.floor((size - cellsAt) / 8) : 0);
    await filled(file, bytesOf(cells), cellsAt);
    return { size, header, body, cells };
  } finally {
    await file.close();
  }
}

async function filled(file: FileHandle, bytes: Uint8Array, position: number): Promise<Uint8Array> {
  for (let at = 0; at < bytes.length; ) {
    const { bytesRead } = await file.read(bytes, at, Math.min(bytes.length - at, 2 ** 30), position + at);
    if (bytesRead === 0) throw new Error("it grew shorter while it was read");
    at += bytesRead;
  }
  return bytes;
}

function withColumns(data: unknown, cells: Float64Array): unknown {
  if (isLeaf(data) || !isPlain(data as object)) return data;
  const { $column } = data as { $column?: [number, number] };
  return $column ? cells.subarray(...$column) : mapValues(data as object, (inner) => withColumns(inner, cells));
}

/** @param withTable Without it, long columns are left unread, and so is the checksum of a file that has any. */
export async function retrieve<Content>(
  path: string,
  { name, version, schema, upgrades = {} }: StoredFormat<Content>,
  withTable = true,
): Promise<Content> {
  const { size, header, body, cells } = await sectionsOf(path, withTable).catch((cause) => {
    throw new InputError(`cannot read ${path}: ${messageOf(cause)}`, { cause });
  });
  if (size === 0)
    throw new InputError(
      `${path} is empty: whatever claimed it is only just starting, or was killed as it did. If nothing is running there, delete it`,
    );
  const [foundName, foundVersion, foundChecksum, bodyLength] = header;
  if (foundName !== name) throw new InputError(`${path} is damaged, or was not written by Skerry`);
  if (Number(foundVersion) > version) {
    throw new InputError(`${path} comes from a newer Skerry (format ${foundVersion}; this one reads up to ${version})`);
  }
  const isWhole = (bodyLength && !withTable) || checksum([body, bytesOf(cells)]) === foundChecksum;
  if (!(Number(foundVersion) === version || Object.hasOwn(upgrades, foundVersion)) || !isWhole)
    throw new InputError(`${path} is damaged: its checksum is wrong`);
  try {
    let content: unknown = decodePlain(body);
    if (cells.length > 0) content = withColumns(content, cells);
    for (let from = Number(foundVersion); from < version; from++) content = upgrades[from].parse(content);
    return schema.parse(content);
  } catch (cause) {
    throw new InputError(`${path} is damaged: its content has the wrong shape`, { cause });
  }
}
