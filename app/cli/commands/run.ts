import { z } from "zod";
import { seedSchema } from "../../../actors/experiment/experiment.ts";
import { drawSeed } from "../../../actors/experiment/plan.ts";
import { InputError } from "../../../core/input-error.ts";
import { parseOptions, wholeNumber } from "../../../core/parts/options.ts";
import type { LogEvent } from "../../../sinks/log/log-event.ts";
import { readLog } from "../../dashboard/saved-log.ts";
import { spareCheckpoint } from "../flags/checkpoint.ts";
import { overridden, refuseFlags } from "../flags/choices.ts";
import type { OutputFlags } from "../flags/output.ts";
import { type PlacementFlags, placementFrom } from "../flags/placement.ts";
import { type ExperimentFlags, experimentFrom } from "../flags/problem.ts";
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
  const logged = flags.replay === undefined ? undefined : await commandsLogged(flags.replay);
  const { runs, seed } = parseOptions("run", repetition, { runs: flags.runs, seed: experiment.seed ?? logged?.seed });
  if (runs - 1 > Number.MAX_SAFE_INTEGER - seed)
    throw new InputError(`--runs ${runs} from the seed ${seed} goes past the last seed, ${Number.MAX_SAFE_INTEGER}`);
  if (runs > 1) refuseFlags(flags, ["checkpoint", "replay"], "is for one run, so it cannot go with --runs");
  if (checkpoint) spareCheckpoint(checkpoint, flags);
  const options = overridden(experiment, {
    ...placementFrom(flags),
    checkpoint,
    checkpointEvery,
    replay: logged?.commands,
  });
  const live = flags.dashboard !== undefined || flags.details === true;
  await runAndReport(runs, batchRunFactory({ ...options, seed }, runs, live), flags, {
    inputs: [argument, flags.trail, flags.replay],
  });
}

async function commandsLogged(path: string): Promise<{ seed?: number; commands: LogEvent[] }> {
  const seeds = new Set<number>();
  const commands = new Map<number, LogEvent[]>();
  function next(event: LogEvent): void {
    if (event.type === "command") commands.set(event.generation, [...(commands.get(event.generation) ?? []), event]);
    if (event.type !== "start") return;
    seeds.add(event.seed);
    // A resumed run makes the generations after its checkpoint again.
    for (const generation of commands.keys()) if (generation > (event.resumedAt ?? -1)) commands.delete(generation);
  }
  await readLog(path, { next, cutOff: () => 0 }, console.error);
  if (seeds.size > 1) throw new InputError(`--replay takes the log of one run, and ${path} holds ${seeds.size}`);
  return { seed: [...seeds][0], commands: [...commands.values()].flat() };
}
