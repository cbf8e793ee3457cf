import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { z } from "zod";
import { InputError, OptionError } from "../core/input-error.ts";
import type { OptionsFor } from "../core/parts/options.ts";
import { callable, folderPath, parseOptions } from "../core/parts/options.ts";
import { placementFields } from "../platform/evolve.ts";
import { type Verdict, verdictOf } from "./analysis/claims.ts";
import { Findings } from "./analysis/findings.ts";
import { rankingsOf } from "./analysis/ranking.ts";
import { refuseTakenNames } from "./design/columns.ts";
import { type Design, designOf } from "./design/design.ts";
import { makeRuns, type RunFailure, type StudyProgress } from "./make-runs.ts";
import { type Conclusion, conclusionOf } from "./report/conclusion.ts";
import { anyAwaited, localPool, oneAtATime, type RunPool, recordOn, trySerialize } from "./run-pool.ts";
import { OUTPUTS, StudyFolder } from "./saved/study-folder.ts";
import { reviewOf, type Study } from "./study.ts";

export interface StudyResult {
  /** The path of report.html. */
  readonly report: string;
  readonly findings: Findings;
  /** One for each problem that has groups to compare. */
  readonly conclusions: readonly Conclusion[];
  readonly verdicts: readonly { readonly statement: string; readonly verdict: Verdict }[];
  readonly failures: readonly RunFailure[];
}

const fields = {
  ...placementFields,
  /** The folder for its runs and its report. A study that was begun there goes on, also with more runs. */
  out: folderPath,
  /** Replaces files in the folder that have an output's name and hold something else. @default false */
  force: z.boolean().optional(),
  /** Printed in the report, as the way to make it again. */
  command: z.string().optional(),
  onProgress: callable<(progress: StudyProgress) => void>("console.log").optional(),
  /** Hears of each run that fails, and of waiting for workers. */
  onNotice: callable<(message: string) => void>("console.error").default(() => () => {}),
};

/**
 * Where and how a study is carried out. None of it changes a result. `threads` is how many runs go at once, by default
 * one a core. An aborted study rejects with its signal's reason, and keeps its finished runs.
 */
export type StudyOptions = OptionsFor<typeof fields & typeof placementFields>;

/** Makes the runs that the folder still lacks, then writes the report and the data there. */
export async function runStudy(study: Study, options: StudyOptions): Promise<StudyResult> {
  const { out, threads, nats, force, command, onProgress, onNotice } = parseOptions(
    "runStudy",
    z.strictObject(fields),
    options,
  );
  if (threads && nats)
    throw new OptionError("runStudy", "threads", "cannot go with nats: give it to each worker instead");
  const design = designOf(study, (await StudyFolder.identityIn(out))?.defaultPreset);
  refuseTakenNames(design);
  const staysHere = !travels(design);
  if (staysHere && (nats !== undefined || (threads ?? 1) > 1)) {
    throw new InputError(
      "the study holds code of your own, and code never travels to threads or workers. Put the study in a module " +
        'that says `export default defineStudy({ … })`, then use `skerry study study.ts` or `loadStudy("study.ts")`',
    );
  }
  // Every run listens to it.
  const signal = AbortSignal.any(options.signal ? [options.signal] : []);
  setMaxListeners(0, signal);

  // Connecting first, so that a wrong address claims no folder.
  const cluster =
    nats === undefined
      ? undefined
      : await (await import("../platform/nats/supervisor/cluster.ts")).connectCluster(nats);
  const pool: RunPool = cluster
    ? { record: recordOn(cluster.placement({ hosts: 1 })), capacity: () => cluster.capacity(signal, onNotice) }
    : await poolHere(design, staysHere ? 1 : threads, signal);
  let folder: StudyFolder;
  let failures: RunFailure[];
  try {
    folder = await StudyFolder.open(out, design, force);
    failures = await makeRuns(design, folder, pool, { signal, onProgress, onNotice });
  } finally {
    await cluster?.close();
  }

  await folder.extendTo(design.runs);
  const findings = new Findings(design, folder, signal);
  await (await import("./report/data-files.ts")).writeDataFiles(folder, findings, failures);
  const review = await reviewOf(study, findings);
  const rankings = await rankingsOf(findings);
  await (await import("./report/report.ts")).writeReport(folder, { findings, rankings, review, failures, command });
  await folder.tidy();
  const verdicts = (review.claims ?? []).map((claim) => ({ statement: claim.statement, verdict: verdictOf(claim) }));
  return { report: join(out, OUTPUTS.report), findings, conclusions: rankings.map(conclusionOf), verdicts, failures };
}

async function poolHere({ groups }: Design, threads: number | undefined, signal: AbortSignal): Promise<RunPool> {
  const experiments = groups.flatMap(({ setups }) => setups.map(({ experiment }) => experiment));
  return threads !== 1 && (await anyAwaited(experiments, signal)) ? oneAtATime(threads) : localPool(threads);
}

function travels({ groups }: Design): boolean {
  return groups.every(({ setups }) => setups.every(({ experiment }) => trySerialize(experiment)));
}
