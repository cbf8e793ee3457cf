import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import type { SerializedExperiment } from "../../actors/experiment/serialization.ts";
import type { CheckpointStore } from "../../actors/supervisor/run-config.ts";
import type { Progress } from "../../actors/supervisor/run-state.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { VERSION } from "../../core/version.ts";
import { PROGRESS, RUN } from "./checkpoint-formats.ts";
import { removeDrafts } from "./files/atomic-file.ts";
import { retrieve, store } from "./files/stored-file.ts";

export function checkpointFiles(folder: string): [run: string, progress: string] {
  return [join(folder, RUN.file), join(folder, PROGRESS.file)];
}

export const holdsCheckpoint = (folder: string): boolean => checkpointFiles(folder).some(existsSync);

/** The part of a checkpoint that says what is being run. */
export async function readRun(folder: string, withTable = true): Promise<z.output<typeof RUN.schema>> {
  const [path] = checkpointFiles(folder);
  if (!existsSync(path)) throw new InputError(`${folder} holds no checkpoint: there is no ${RUN.file} in it`);
  const run = await retrieve(path, RUN, withTable);
  // It may name parts and options that this version lacks, even where the format is the same.
  if (run.serialized.version.localeCompare(VERSION, "en", { numeric: true }) > 0) {
    throw new InputError(`${folder} comes from a newer Skerry (${run.serialized.version}; this is ${VERSION})`);
  }
  return run;
}

/** A run's checkpoint folder. */
export class Checkpoints implements CheckpointStore {
  readonly serialized: SerializedExperiment;
  /** Generations between checkpoints. Without it they go by the clock. */
  readonly every?: number;
  private readonly folder: string;
  private readonly id: string;
  private readonly isNew: boolean;
  private writing: Promise<unknown> = Promise.resolve();
  private unwritten?: Progress;

  constructor(folder: string, serialized: SerializedExperiment, every?: number, existingId?: string) {
    this.folder = folder;
    this.serialized = serialized;
    this.every = every;
    this.id = existingId ?? randomUUID();
    this.isNew = existingId === undefined;
  }

  /** `progress` is absent if the run was stopped before its first snapshot. */
  static async read(folder: string, every?: number): Promise<{ checkpoints: Checkpoints; progress?: Progress }> {
    const [runPath, progressPath] = checkpointFiles(folder);
    const run = await readRun(folder);
    const progress = existsSync(progressPath) ? await retrieve(progressPath, PROGRESS) : undefined;
    if (progress && progress.id !== run.id)
      throw new InputError(`${progressPath} belongs to another run than ${runPath}`);
    return { checkpoints: new Checkpoints(folder, run.serialized, every ?? run.every, run.id), progress };
  }

  /** Claims the folder for a new run, or tidies it for a resumed one. */
  async open(): Promise<void> {
    const { folder, id, serialized, every } = this;
    if (!this.isNew) return removeDrafts(folder, [RUN.file, PROGRESS.file]);
    if (holdsCheckpoint(folder)) {
      throw new InputError(
        `${folder} already holds a checkpoint; continue it with "skerry resume", or name another folder`,
      );
    }
    try {
      await this.inTurn(async () => {
        await mkdir(folder, { recursive: true });
        await store(join(folder, RUN.file), RUN, { id, serialized, every }, false);
      });
    } catch (cause) {
      throw new InputError(`cannot keep checkpoints in ${folder}: ${messageOf(cause)}`, { cause });
    }
  }

  /** Writes one at a time. When the disk falls behind, only the newest is written. */
  save(progress: Progress): Promise<void> {
    this.unwritten = progress;
    return this.inTurn(async () => {
      const newest = this.unwritten;
      this.unwritten = undefined;
      if (newest) await store(join(this.folder, PROGRESS.file), PROGRESS, { id: this.id, ...newest }, true);
    });
  }

  async idle(): Promise<void> {
    await this.writing;
  }

  private inTurn(write: () => Promise<void>): Promise<void> {
    const written = this.writing.then(write);
    this.writing = written.catch(() => {});
    return written;
  }
}
