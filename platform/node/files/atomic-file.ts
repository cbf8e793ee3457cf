import { randomUUID } from "node:crypto";
import { accessSync, constants, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { type FileHandle, open, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import stubborn from "stubborn-fs";

/** Windows refuses a rename while a virus scanner or a spreadsheet holds the file, so it is tried for this long. */
export const RENAME_RETRY = { timeout: 7500 };

export type Content = string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string>;

/** The file that a write to a path replaces. */
export interface Target {
  /** With its symbolic links followed, so that they stay. */
  readonly path: string;
  /** The permissions and the size of the file that is there. */
  readonly mode?: number;
  readonly size: number;
}

/** Gives nothing for a pipe, a device or an open descriptor, which can only be written to. Throws if it is protected. */
export function targetOf(path: string): Target | undefined {
  if (/^\/(dev\/(std(out|err)$|fd\/)|proc\/self\/fd\/)/.test(path)) return undefined;
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) {
    const dangles = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return dangles ? targetOf(resolve(dirname(path), readlinkSync(path))) : { path, size: 0 };
  }
  if (found.isDirectory()) throw new Error("it is a folder");
  accessSync(path, constants.W_OK);
  return found.isFile() ? { path: realpathSync(path), mode: found.mode, size: found.size } : undefined;
}

export function draftPathOf(path: string): string {
  return `${path}.${randomUUID().slice(0, 8)}.partial`;
}

/** A file's next content, which takes the file's place whole or not at all. */
export class Draft {
  private readonly file: FileHandle;
  private readonly move?: { readonly from: string; readonly to: string };

  private constructor(file: FileHandle, move?: Draft["move"]) {
    this.file = file;
    this.move = move;
  }

  static async open(path: string): Promise<Draft> {
    const target = targetOf(path);
    if (!target) return new Draft(await open(path, "a"));
    const from = draftPathOf(target.path);
    return new Draft(await open(from, "wx", target.mode), { from, to: target.path });
  }

  write(content: Content): Promise<void> {
    return writeFile(this.file, content);
  }

  /** @param exclusive Makes it fail with EEXIST if the file is there, so that of two writers only one succeeds. */
  async commit({ exclusive = false } = {}): Promise<void> {
    const { file, move } = this;
    if (!move) return file.close();
    await file.sync();
    await file.close();
    // A hard link would claim and fill the name in one step, but exFAT and many mounts have none.
    if (exclusive) await writeFile(move.to, "", { flag: "wx" });
    try {
      await stubborn.retry.rename(RENAME_RETRY)(move.from, move.to);
    } catch (error) {
      if (exclusive) await rm(move.to, { force: true });
      throw error;
    }
    await syncFolder(dirname(move.to));
  }

  /** Does nothing after a commit. */
  async discard(): Promise<void> {
    await this.file.close();
    if (this.move) await rm(this.move.from, { force: true });
  }
}

/** Writes whole or not at all. With `exclusive`, a file that is already there makes it fail with EEXIST. */
export async function writeAtomically(path: string, content: Content, { exclusive = false } = {}): Promise<void> {
  const draft = await Draft.open(path);
  try {
    await draft.write(content);
    await draft.commit({ exclusive });
  } finally {
    await draft.discard();
  }
}

/** Makes a rename outlast a power cut, where the system can: Windows and some mounts cannot sync a folder. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path).catch(() => undefined);
  await folder?.sync().catch(() => {});
  await folder?.close();
}

/** Removes the drafts that a killed process left in a folder: those of the named files, or of any. */
export async function removeDrafts(folder: string, files?: readonly string[]): Promise<void> {
  const drafts = (await readdir(folder)).filter((name) => {
    const [, file] = /^(.+)\.[\da-f-]{8,36}\.partial$/.exec(name) ?? [];
    return file !== undefined && (files?.includes(file) ?? true);
  });
  await Promise.allSettled(drafts.map((name) => rm(join(folder, name))));
}
