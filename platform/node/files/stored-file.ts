import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { z } from "zod";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { decodePlain, encode } from "../../cbor.ts";
import { writeAtomically } from "./atomic-file.ts";

/** A kind of binary file: a line of text with its name, version and checksum, then its content as CBOR. */
export interface StoredFormat<Content> {
  readonly name: string;
  readonly version: number;
  readonly schema: z.ZodType<Content>;
  /** By earlier version: what turns its content into that of the next. */
  readonly upgrades?: Readonly<Record<number, z.ZodType>>;
}

const checksum = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

/** Writes whole or not at all. Unless `replace` is set, a file that is already there makes it fail with EEXIST. */
export async function store<Content>(
  path: string,
  format: StoredFormat<Content>,
  content: Content,
  replace: boolean,
): Promise<void> {
  const body = encode(content);
  const bytes = Buffer.concat([Buffer.from(`${format.name} ${format.version} ${checksum(body)}\n`), body]);
  await writeAtomically(path, bytes, { exclusive: !replace });
}

export async function retrieve<Content>(
  path: string,
  { name, version, schema, upgrades = {} }: StoredFormat<Content>,
): Promise<Content> {
  const bytes = await readFile(path).catch((cause) => {
    throw new InputError(`cannot read ${path}: ${messageOf(cause)}`, { cause });
  });
  if (bytes.length === 0)
    throw new InputError(
      `${path} is empty: whatever claimed it is only just starting, or was killed as it did. If nothing is running there, delete it`,
    );
  const headerEnd = bytes.indexOf("\n");
  const [foundName, foundVersion, foundChecksum] = bytes.toString("latin1", 0, Math.min(headerEnd, 200)).split(" ");
  if (foundName !== name) throw new InputError(`${path} is damaged, or was not written by Skerry`);
  if (Number(foundVersion) > version) {
    throw new InputError(`${path} comes from a newer Skerry (format ${foundVersion}; this one reads up to ${version})`);
  }
  const body = bytes.subarray(headerEnd + 1);
  if (!(Number(foundVersion) === version || Object.hasOwn(upgrades, foundVersion)) || checksum(body) !== foundChecksum)
    throw new InputError(`${path} is damaged: its checksum is wrong`);
  try {
    let content: unknown = decodePlain(body);
    for (let from = Number(foundVersion); from < version; from++) content = upgrades[from].parse(content);
    return schema.parse(content);
  } catch (cause) {
    throw new InputError(`${path} is damaged: its content has the wrong shape`, { cause });
  }
}
