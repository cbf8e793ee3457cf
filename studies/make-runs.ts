import { messageOf } from "../core/input-error.ts";
import { type Design, nameOf, type PlannedRun, plannedRunOf } from "./design/design.ts";
import { forEachInPool, type RunPool, withoutOwnCode } from "./run-pool.ts";
import { type RunRecord, sameRecord } from "./saved/run-record.ts";
import type { StudyFolder } from "./saved/study-folder.ts";

export interface StudyProgress {
  /** Runs that are saved or have failed, those of an earlier start included. */
  readonly done: number;
  readonly total: number;
  /** Known once a run has ended. */
  readonly secondsLeft?: number;
}

/** A run that threw. It is tried again when the study is next started. */
export interface RunFailure {
  readonly group: number;
  readonly run: number;
  readonly seed: number;
  readonly message: string;
}

interface Callbacks {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: StudyProgress) => void;
  readonly onNotice: (message: string) => void;
}

/** Makes and saves every run that the folder lacks. Rejects with the signal's reason if it aborts. */
export async function makeRuns(
  design: Design,
  folder: StudyFolder,
  pool: RunPool,
  { signal, onProgress, onNotice }: Callbacks,
): Promise<RunFailure[]> {
  const total = design.runs * design.groups.length;
  const failures: RunFailure[] = [];
  const saved = new Uint8Array(total);
  // For each of the settings, the longest saved run: one that was solved early says little about later generations.
  const samples = new Map<unknown, { planned: PlannedRun; length: number }>();
  // Taking the groups in turn makes the runs so far a fair sample of the time that the rest will need.
  const plannedAt = (place: number): PlannedRun =>
    plannedRunOf(design, design.groups[place % design.groups.length], Math.floor(place / design.groups.length));

  // Finding no host is no fault of one run, and the others would fare no better.
  const refusals = new Set<unknown>();
  const refused = (error: unknown): void => void refusals.add(error);

  async function make({ experiment, seed, group }: PlannedRun): Promise<RunRecord | undefined> {
    const notify = (message: string): void => onNotice(`${nameOf(group)}, seed ${seed}: ${message}`);
    const made = await pool.record({ ...experiment, seed }, { signal, notify, refused });
    // A run that is aborted while its best is shrunk still gives a result, but not its seed's.
    return signal.aborted ? undefined : made;
  }

  // What a user's code depends on, such as a file or a variable, shows in no digest, and neither does
  // anything in a digest of another version. It does show in a run.
  async function confirm(planned: PlannedRun): Promise<void> {
    const [again, before] = [await make(planned), await folder.load(planned)];
    if (!again || !before || sameRecord(before, again)) return;
    throw folder.differentStudy(`${nameOf(planned.group)} now gives another result for the seed ${planned.seed}`);
  }

  async function attempt(planned: PlannedRun): Promise<void> {
    const { group, run, seed } = planned;
    const made = await make(planned).catch((error) => {
      if (signal.aborted) return;
      if (refusals.has(error)) throw error;
      failures.push({ group: group.index, run, seed, message: messageOf(error) });
      onNotice(`${nameOf(group)}, seed ${seed}: ${messageOf(error)}`);
    });
    if (made) await folder.save(planned, made);
    if (!made && signal.aborted) return;
    done++;
    const secondsLeft = (((performance.now() - startedAt) / 1000) * (total - done)) / (done - doneBefore);
    onProgress?.({ done, total, secondsLeft });
  }

  function* missing(): Generator<PlannedRun> {
    for (let place = 0; place < total; place++) if (!saved[place]) yield plannedAt(place);
  }

  for (let place = 0; place < total; place++) {
    signal.throwIfAborted();
    const planned = plannedAt(place);
    const length = (await folder.load(planned))?.series.best.length ?? 0;
    saved[place] = Number(length > 0);
    const key = folder.fromOtherVersion ? planned.experiment : planned.group;
    if (length > (samples.get(key)?.length ?? 0)) samples.set(key, { planned, length });
  }
  const doubtful = [...samples.values()]
    .map(({ planned }) => planned)
    .filter((planned) => folder.fromOtherVersion || !withoutOwnCode(planned.experiment));
  await forEachInPool(pool, doubtful, confirm, signal);
  signal.throwIfAborted();
  await folder.confirm();

  const doneBefore = saved.reduce((sum, isSaved) => sum + isSaved, 0);
  const startedAt = performance.now();
  let done = doneBefore;
  onProgress?.({ done, total });
  await forEachInPool(pool, missing(), attempt, signal);
  signal.throwIfAborted();
  return failures.sort((a, b) => a.group - b.group || a.run - b.run);
}
