import { existsSync, statSync } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { planOf } from "../../actors/experiment/plan.ts";
import { refuseUnusedSettings } from "../../actors/experiment/unused-settings.ts";
import { InputError, messageOf, WriteError } from "../../core/input-error.ts";
import { removeDrafts, writeAtomically } from "../../platform/node/files/atomic-file.ts";
import { ForeignFileError, refuseForeignFile } from "../../platform/node/files/output-file.ts";
import { retrieve, store } from "../../platform/node/files/stored-file.ts";
import { type Design, type PlannedRun, placeOf } from "../design/design.ts";
import { differenceBetween, digestsCompare, IDENTITY_FORMAT, type Identity, identityOf } from "./identity.ts";
import { RUN_FORMAT, type RunRecord } from "./run-record.ts";

export const OUTPUTS = {
  report: "report.html",
  figures: "figures",
  settings: "study.json",
  runs: "runs.csv",
  generations: "generations.csv",
  curves: "curves.csv",
  comparisons: "comparisons.csv",
  programs: "programs.jsonl",
} as const;

/** How each file begins, which tells it from one that the user has put there since the study was begun. */
const BEGINNINGS = new Map([
  [OUTPUTS.report, /^<!doctype html>\s*<html lang="en"><meta charset="utf-8">/],
  [OUTPUTS.runs, /^problem\b.*\brun.seed.generation.success\b/s],
  [OUTPUTS.generations, /^problem\b.*\brun.seed.generation.evaluations\b/s],
  [OUTPUTS.curves, /^problem\b.*\bgeneration.series.runs\b/s],
  [OUTPUTS.comparisons, /^problem.first.second.quantity\b/],
  [OUTPUTS.programs, /^\{.*"run":\d+,"seed":/],
  [OUTPUTS.settings, /^\{\s*"format": \d+,\s*"version":/],
]);

/** Marks a figure with the name of its file, which tells it from a copy that the user has kept under another. */
export function figureMark(file: string): string {
  return `<!-- Skerry's ${file} -->`;
}

const SAVED = "saved-runs";
/** A report reads each run many times. */
const CACHE_BYTES = 32_000_000;

/** A study's folder. Each finished run is a file of its own, written whole or not at all. */
export class StudyFolder {
  readonly path: string;
  private readonly cache = new Map<string, RunRecord>();
  private cachedBytes = 0;
  private identity: Identity;
  /** The digest that the folder takes, once its runs from another version are known to be this study's. */
  private unconfirmed?: Identity["digest"];

  private constructor(path: string, identity: Identity) {
    this.path = path;
    this.identity = identity;
  }

  /** Of the study that was begun in the folder, if one was. */
  static async identityIn(path: string): Promise<Identity | undefined> {
    return existsSync(claimIn(path)) ? retrieve(claimIn(path), IDENTITY_FORMAT) : undefined;
  }

  /** Claims the folder for this study, or finds it claimed already. Anything else is refused, and left as it is. */
  static async open(path: string, design: Design, force = false): Promise<StudyFolder> {
    const identity = identityOf(design);
    const folder = new StudyFolder(path, identity);
    const isClaimed = existsSync(claimIn(path));
    if (!force) folder.refuseForeignOutputs(isClaimed);
    if (!isClaimed) {
      refuseUnusedSettings(
        "runStudy",
        design.groups.flatMap(({ setups }) => setups.map(({ experiment }) => planOf(experiment))),
      );
      await folder.claim(identity);
    }
    const saved = await retrieve(claimIn(path), IDENTITY_FORMAT);
    const difference = differenceBetween(saved, identity);
    if (difference) throw folder.differentStudy(`"${saved.title}" there ${difference}`);
    const runs = saved.extendedTo ?? saved.runs;
    if (design.runs < runs) {
      throw new InputError(
        `"${saved.title}" in ${path} has ${runs} runs in each group, not ${design.runs}. ` +
          `Ask for ${runs} or more, or choose another folder`,
      );
    }
    folder.identity = saved;
    if (!digestsCompare(saved, identity)) {
      const stray = (await folder.savedRuns()).some((name) => Number.parseInt(name, 10) >= design.groups.length);
      if (stray) throw folder.differentStudy(`"${saved.title}" there has more groups`);
      folder.unconfirmed = identity.digest;
    }
    return folder;
  }

  /** Whether another version of Skerry saved its runs, so that its identity does not vouch for them. */
  get fromOtherVersion(): boolean {
    return this.unconfirmed !== undefined;
  }

  /** Records that the saved runs are this study's. */
  async confirm(): Promise<void> {
    if (this.unconfirmed) await this.amend({ digest: this.unconfirmed });
    this.unconfirmed = undefined;
  }

  /** Records that each group has this many runs, so that no later start writes outputs with fewer. */
  async extendTo(runs: number): Promise<void> {
    if (runs > (this.identity.extendedTo ?? this.identity.runs)) await this.amend({ extendedTo: runs });
  }

  differentStudy(evidence: string): InputError {
    return new InputError(`${this.path} holds a different study: ${evidence}. Choose another folder`);
  }

  save(planned: PlannedRun, record: RunRecord): Promise<void> {
    return writing(this.fileOf(planned), (file) => store(file, RUN_FORMAT, record, true));
  }

  /** Gives nothing for a run that is missing or damaged, so that it is made again. */
  async load(planned: PlannedRun): Promise<RunRecord | undefined> {
    const file = this.fileOf(planned);
    if (this.cache.has(file)) return this.cache.get(file);
    if (!existsSync(file)) return undefined;
    const record = await retrieve(file, RUN_FORMAT).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (record) this.remember(file, record);
    return record ?? undefined;
  }

  /** Writes an output, which never stands half written under its own name. */
  publish(name: string, content: AsyncIterable<string> | readonly string[]): Promise<void> {
    return writing(join(this.path, name), async (file) => {
      await mkdir(dirname(file), { recursive: true });
      await writeAtomically(file, content);
    });
  }

  /** Removes the figures of earlier reports, whole or interrupted. The user's own files stay. */
  async removeFigures(): Promise<void> {
    const read = (name: string): Promise<string> => readFile(join(this.path, name), "utf8").catch(() => "");
    const linked = new Set((await read(OUTPUTS.report)).match(/(?<=<a href=")[^"]+(?=">SVG<)/g));
    for (const name of await readdir(join(this.path, OUTPUTS.figures)).catch(() => [])) {
      const file = `${OUTPUTS.figures}/${name}`;
      if (name.endsWith(".svg") && (linked.has(file) || (await read(file)).includes(figureMark(file))))
        await writing(join(this.path, file), rm);
    }
  }

  /** Removes the drafts that a killed process left behind. */
  async tidy(): Promise<void> {
    await removeDrafts(this.path, Object.values(OUTPUTS));
    for (const folder of [SAVED, OUTPUTS.figures].map((name) => join(this.path, name)))
      if (existsSync(folder)) await removeDrafts(folder);
  }

  private amend(changes: Partial<Identity>): Promise<void> {
    this.identity = { ...this.identity, ...changes };
    return writing(claimIn(this.path), (file) => store(file, IDENTITY_FORMAT, this.identity, true));
  }

  private refuseForeignOutputs(isClaimed: boolean): void {
    const figures = join(this.path, OUTPUTS.figures);
    if (!isClaimed && existsSync(figures)) throw new ForeignFileError(figures, "is not this study's");
    for (const [name, beginning] of BEGINNINGS) {
      const file = join(this.path, name);
      if (!existsSync(file) || statSync(file).size === 0) continue;
      refuseForeignFile(file, { name: "this study's", recognizes: (head) => isClaimed && beginning.test(head) });
    }
  }

  private async savedRuns(): Promise<string[]> {
    return (await readdir(join(this.path, SAVED)).catch(() => [])).filter((name) => /^\d+-\d+$/.test(name));
  }

  private async claim(identity: Identity): Promise<void> {
    // Runs without a claim could be any study's.
    const [run] = await this.savedRuns();
    if (run)
      throw new InputError(`${this.path} holds ${join(SAVED, run)}, which is not this study's. Choose another folder`);
    const unwritable = (cause: unknown): never => {
      throw new InputError(`cannot write to the folder ${this.path}: ${messageOf(cause)}`, { cause });
    };
    await mkdir(join(this.path, SAVED), { recursive: true }).catch(unwritable);
    await store(claimIn(this.path), IDENTITY_FORMAT, identity, false).catch((cause) => {
      if (cause.code !== "EEXIST") unwritable(cause);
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

  private fileOf({ group, place }: PlannedRun): string {
    return join(this.path, SAVED, `${group.index}-${fileNumberOf(place, this.identity.runs, group.setups.length)}`);
  }
}

/** The runs with which a study was begun are numbered first, then the steps that they skipped. So no file ever moves. */
function fileNumberOf(place: number, firstRuns: number, steps: number): number {
  if (firstRuns >= steps || place >= steps) return place;
  const first = Array.from({ length: firstRuns }, (_, run) => placeOf(run, firstRuns, steps));
  return first.includes(place) ? first.indexOf(place) : place + first.filter((taken) => taken > place).length;
}

function claimIn(folder: string): string {
  return join(folder, SAVED, "study");
}

/** Names the file in an error of the system, such as a full disk. A fault in making the content stays as it is. */
async function writing(file: string, write: (file: string) => Promise<void>): Promise<void> {
  try {
    await write(file);
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? new WriteError(file, error) : error;
  }
}
