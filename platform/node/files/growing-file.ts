import { closeSync, fsyncSync, ftruncateSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import stubborn from "stubborn-fs";
import { draftPathOf, RENAME_RETRY, syncFolder, type Target, targetOf } from "./atomic-file.ts";

const rename = (from: string, to: string): void => stubborn.retry.renameSync(RENAME_RETRY)(from, to);

/**
 * A file that others can follow while it is written. It holds each piece whole or not at all. The file that it
 * replaces is set aside until it is closed, and is put back if a write fails.
 */
export class GrowingFile {
  private readonly target?: Target;
  private readonly file: number;
  private readonly setAside?: string;
  private length = 0;
  private failed = false;

  /** @param carriesOn Whether the first piece has all that the old file held, which then need not be kept. */
  constructor(path: string, first: string, carriesOn: boolean) {
    const target = targetOf(path);
    const draft = target?.size ? draftPathOf(target.path) : undefined;
    this.target = target;
    this.file = draft ? openSync(draft, "wx", target?.mode) : openSync(path, target ? "w" : "a");
    try {
      this.append(first);
      if (!target || !draft) return;
      fsyncSync(this.file);
      if (!carriesOn) {
        const setAside = `${target.path}.skerry-old`;
        rename(target.path, setAside);
        this.setAside = setAside;
      }
      rename(draft, target.path);
    } catch (error) {
      closeSync(this.file);
      if (draft) rmSync(draft, { force: true });
      this.putBack();
      throw error;
    }
  }

  append(piece: string): void {
    try {
      writeFileSync(this.file, piece);
      this.length += Buffer.byteLength(piece);
    } catch (error) {
      this.failed = true;
      // A full disk takes part of a piece, and a cut number would pass for a whole one.
      if (this.target) ftruncateSync(this.file, this.length);
      throw error;
    }
  }

  async close(): Promise<void> {
    const { target, file, setAside } = this;
    try {
      if (target && !this.failed) fsyncSync(file);
    } catch (error) {
      this.failed = true;
      throw error;
    } finally {
      closeSync(file);
      if (this.failed) this.putBack();
      else if (setAside) rmSync(setAside, { force: true });
    }
    if (target) await syncFolder(dirname(target.path));
  }

  private putBack(): void {
    if (this.target && this.setAside) rename(this.setAside, this.target.path);
  }
}
