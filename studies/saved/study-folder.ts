import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError, messageOf } from "../../core/input-error.ts";
import { retrieve, store } from "../../platform/node/stored-file.ts";
import type { Design, Trial } from "../design/design.ts";
import { differenceBetween, IDENTITY_FORMAT, identityOf } from "./identity.ts";
import { RUN_FORMAT, type RunRecord } from "./run-record.ts";

export const OUTPUTS = {
  report: "report.html",
  figures: "figures",
  runs: "runs.csv",
  generations: "generations.csv",
  curves: "curves.csv",
  comparisons: "comparisons.csv",
  programs: "programs.jsonl",
  settings: "study.json",
} as const;

const SAVED = "saved-runs";
/** A report reads each run many times. */
const CACHE_BYTES = 32_000_000;

/** A study's folder. Each finished run is a file of its own, written whole or not at all. */
export class StudyFolder {
  readonly path: string;
  private readonly cache = new Map<string, RunRecord>();
  private cachedBytes = 0;

  private constructor(path: string) {
    this.path = path;
  }

  /** Claims the folder for this study, or finds it claimed already. Anything else is refused, and left as it is. */
  static async open(path: string, design: Design): Promise<StudyFolder> {
    const folder = new StudyFolder(path);
    const claim = join(path, SAVED, "study");
    const identity = identityOf(design);
    if (!existsSync(claim)) {
      await folder.prepare();
      await store(claim, IDENTITY_FORMAT, identity, false).catch((cause) => {
        if (cause.code !== "EEXIST") throw unwritable(path, cause);
      });
    }
    const saved = await retrieve(claim, IDENTITY_FORMAT);
    const difference = differenceBetween(saved, identity);
    if (difference) throw folder.differentStudy(`"${saved.title}" there ${difference}`);
    return folder;
  }

  differentStudy(evidence: string): InputError {
    return new InputError(`${this.path} holds a different study: ${evidence}. Choose another folder`);
  }

  save(trial: Trial, record: RunRecord): Promise<void> {
    return store(this.fileOf(trial), RUN_FORMAT, record, true);
  }

  /** Gives nothing for a run that is missing or damaged, so that it is made again. */
  async load(trial: Trial): Promise<RunRecord | undefined> {
    const file = this.fileOf(trial);
    if (this.cache.has(file)) return this.cache.get(file);
    if (!existsSync(file)) return undefined;
    const record = await retrieve(file, RUN_FORMAT).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (record) this.remember(file, record);
    return record ?? undefined;
  }

  /** Writes an output, which never stands half written under its own name. */
  async publish(name: string, content: AsyncIterable<string> | readonly string[]): Promise<void> {
    const [file, draft] = [join(this.path, name), join(this.path, SAVED, `${randomUUID()}.partial`)];
    await mkdir(dirname(file), { recursive: true });
    await pipeline(content, createWriteStream(draft));
    await rename(draft, file);
  }

  /** Removes the drafts that a killed process left behind. */
  async tidy(): Promise<void> {
    const drafts = (await readdir(join(this.path, SAVED))).filter((name) => name.endsWith(".partial"));
    for (const name of drafts) await rm(join(this.path, SAVED, name), { force: true });
  }

  private async prepare(): Promise<void> {
    // Runs without a claim could be any study's.
    const saved = await readdir(join(this.path, SAVED)).catch(() => []);
    const runs = saved.filter((name) => /^\d+-\d+$/.test(name)).map((name) => join(SAVED, name));
    const foreign = [...Object.values(OUTPUTS), ...runs].find((name) => existsSync(join(this.path, name)));
    if (foreign)
      throw new InputError(`${this.path} holds ${foreign}, which is not this study's. Choose another folder`);
    await mkdir(join(this.path, SAVED), { recursive: true }).catch((cause) => {
      throw unwritable(this.path, cause);
    });
  }

  private remember(file: string, record: RunRecord): void {
    const bytes = Object.values(record.series).reduce((sum, { byteLength }) => sum + byteLength + 200, 0);
    this.cachedBytes += bytes + 2 * record.program.length;
    if (this.cachedBytes > CACHE_BYTES) {
      this.cache.clear();
      this.cachedBytes = 0;
    } else this.cache.set(file, record);
  }

  private fileOf({ group, run }: Trial): string {
    return join(this.path, SAVED, `${group.index}-${run}`);
  }
}

function unwritable(path: string, cause: unknown): InputError {
  return new InputError(`cannot write to the folder ${path}: ${messageOf(cause)}`, { cause });
}
