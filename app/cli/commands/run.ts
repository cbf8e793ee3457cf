import { z } from "zod";
import { seedSchema } from "../../../actors/experiment/experiment.ts";
import { drawSeed } from "../../../actors/experiment/plan.ts";
import { InputError } from "../../../core/input-error.ts";
import { parseOptions, wholeNumber } from "../../../core/parts/options.ts";
import { spareCheckpoint } from "../flags/checkpoint.ts";
import { overridden, refuseFlags } from "../flags/choices.ts";
import { type ExperimentFlags, experimentFrom } from "../flags/experiment.ts";
import type { OutputFlags } from "../flags/output.ts";
import { type PlacementFlags, placementFrom } from "../flags/placement.ts";
import { batchRunFactory } from "./batch.ts";
import { runAndReport } from "./run-and-report.ts";

export interface RunFlags extends ExperimentFlags, PlacementFlags, OutputFlags {
  readonly checkpoint?: string;
  readonly checkpointEvery?: number;
}

const repetition = z.object({ runs: wholeNumber(1, 1_000_000).default(1), seed: seedSchema.default(drawSeed) });

export async function runCommand(argument: string, flags: RunFlags): Promise<void> {
  const { checkpoint, checkpointEvery } = flags;
  const experiment = await experimentFrom(argument, flags);
  const { runs, seed } = parseOptions("run", repetition, { runs: flags.runs, seed: experiment.seed });
  if (runs - 1 > Number.MAX_SAFE_INTEGER - seed)
    throw new InputError(`--runs ${runs} from the seed ${seed} goes past the last seed, ${Number.MAX_SAFE_INTEGER}`);
  if (runs > 1) refuseFlags(flags, ["checkpoint"], "keeps one run, so it cannot go with --runs");
  if (checkpoint) spareCheckpoint(checkpoint, flags);
  const options = overridden(experiment, { ...placementFrom(flags), checkpoint, checkpointEvery });
  const live = flags.dashboard !== undefined || flags.details === true;
  await runAndReport(runs, batchRunFactory({ ...options, seed }, runs, live), flags, {
    inputs: [argument, flags.trail],
  });
}
