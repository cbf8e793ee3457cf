import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { z } from "zod";
import { InputError, OptionError } from "../core/input-error.ts";
import { callable, parseOptions, wholeNumber } from "../core/parts/options.ts";
import type { NatsOptions } from "../platform/nats/connection.ts";
import { MAX_THREADS } from "../platform/threads/threads.ts";
import { type Verdict, verdictOf } from "./analysis/claims.ts";
import { Findings } from "./analysis/findings.ts";
import { rankingsOf } from "./analysis/ranking.ts";
import { refuseTakenNames } from "./design/columns.ts";
import { type Design, designOf } from "./design/design.ts";
import { makeRuns, type RunFailure, type StudyProgress } from "./make-runs.ts";
import { type Conclusion, conclusionOf } from "./report/conclusion.ts";
import { localPool, type RunPool, trySerialize } from "./run-pool.ts";
import { OUTPUTS, StudyFolder } from "./saved/study-folder.ts";
import { reviewOf, type Study } from "./study.ts";

/** Where and how a study is carried out. None of it changes a result. */
export interface StudyOptions {
  /** The folder for its runs and its report. A study that was begun there goes on, also with more runs. */
  readonly out: string;
  /** How many runs go at once; 1 runs in process. @default one a core */
  readonly threads?: number;
  /** Runs on the workers of this NATS server. */
  readonly nats?: string | NatsOptions;
  /** Stops the study, which then rejects with the signal's reason. Finished runs are kept. */
  readonly signal?: AbortSignal;
  /** Replaces files in the folder that have an output's name and hold something else. @default false */
  readonly force?: boolean;
  /** Printed in the report, as the way to make it again. */
  readonly command?: string;
  readonly onProgress?: (progress: StudyProgress) => void;
  /** Hears of each run that fails, and of waiting for workers. */
  readonly onNotice?: (message: string) => void;
}

export interface StudyResult {
  /** The path of report.html. */
  readonly report: string;
  readonly findings: Findings;
  /** One for each problem that has groups to compare. */
  readonly conclusions: readonly Conclusion[];
  readonly verdicts: readonly { readonly statement: string; readonly verdict: Verdict }[];
  readonly failures: readonly RunFailure[];
}

const studyOptions = z.strictObject({
  out: z.string({ error: "must be a folder" }).min(1, { error: "must be a folder" }),
  threads: wholeNumber(1, MAX_THREADS).optional(),
  nats: z.custom<string | NatsOptions>().optional(),
  signal: z.instanceof(AbortSignal, { error: "must be an AbortSignal" }).optional(),
  force: z.boolean({ error: "must be true or false" }).optional(),
  command: z.string({ error: "must be text" }).optional(),
  onProgress: callable<(progress: StudyProgress) => void>("console.log").optional(),
  onNotice: callable<(message: string) => void>("console.error").optional(),
});

/** Makes the runs that the folder still lacks, then writes the report and the data there. */
export async function runStudy(study: Study, options: StudyOptions): Promise<StudyResult> {
  const {
    out,
    threads,
    nats,
    force,
    command,
    onProgress,
    onNotice = () => {},
  } = parseOptions("runStudy", studyOptions, options);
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
    ? { placement: cluster.placement({ hosts: 1 }), capacity: () => cluster.capacity(signal, onNotice) }
    : localPool(staysHere ? 1 : threads);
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

function travels({ groups }: Design): boolean {
  return groups.every(({ setups }) => setups.every(({ experiment }) => trySerialize(experiment)));
}
