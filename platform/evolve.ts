import { type InspectionEvent, type Observer, toObserver } from "xstate";
import { z } from "zod";
import { Checkpoints, holdsCheckpoint, loadModule, OwnCluster } from "#platform/services";
import { availableParallelism } from "#platform/workers";
import type { Experiment } from "../actors/experiment/experiment.ts";
import { MAX_GENERATIONS } from "../actors/experiment/models.ts";
import type { Plan } from "../actors/experiment/plan.ts";
import { planOf } from "../actors/experiment/plan.ts";
import {
  type Catalogue,
  deserialize,
  type SerializedExperiment,
  serialize,
} from "../actors/experiment/serialization.ts";
import { refuseUnusedSettings } from "../actors/experiment/unused-settings.ts";
import type { UserModule } from "../actors/experiment/user-module.ts";
import { moduleOf } from "../actors/experiment/user-module.ts";
import { Run } from "../actors/run.ts";
import { shielded } from "../actors/shielded-observable.ts";
import { experimentForHosts } from "../actors/steering/for-hosts.ts";
import { commandsIn } from "../actors/steering/schedule.ts";
import type { RunConfig } from "../actors/supervisor/run-config.ts";
import { Supervisor } from "../actors/supervisor/supervisor.ts";
import { inProcess } from "../actors/transport/in-process.ts";
import type { Inspector, Placement } from "../actors/transport/placement.ts";
import { InputError, OptionError } from "../core/input-error.ts";
import type { OptionsFor } from "../core/parts/options.ts";
import { callable, folderPath, parseOptions, shaped, wholeNumber } from "../core/parts/options.ts";
import type { NatsOptions } from "./nats/connection.ts";
import { threadsWorthStarting } from "./threads/automatic.ts";
import { hostsAmong, splitsRows, withThreads } from "./threads/split-rows.ts";
import { MAX_THREADS, onThreads } from "./threads/threads.ts";

/** What runs, fits and studies all take. */
export const placementFields = {
  /** 1 runs in process. @default as many as finish soonest */
  threads: wholeNumber(1, MAX_THREADS).optional(),
  /** Runs on the workers of this NATS server. Each of them chooses its own `threads`. */
  nats: z.custom<string | NatsOptions>().optional(),
  /** Aborts the work. */
  signal: z.instanceof(AbortSignal, { error: "must be an AbortSignal" }).optional(),
};

const runFields = {
  ...placementFields,
  /** Generations between checkpoints. @default every few seconds */
  checkpointEvery: wholeNumber(1, MAX_GENERATIONS).optional(),
  /** Gets xstate's inspection events for the supervisor and the demes in process. The run then stays in process unless told otherwise. */
  inspect: z
    .union(
      [callable<Inspector>("console.log"), shaped<Observer<InspectionEvent>>({ next: z.function() }, "an observer")],
      { error: "must be a function or an observer" },
    )
    .optional(),
};

const evolveOptions = z.looseObject({
  ...runFields,
  checkpoint: folderPath.optional(),
  replay: z.array(z.looseObject({ type: z.string() }), { error: "must be a list of events" }).optional(),
});

/** Where and how a run is carried out. None of it changes the result. */
export type RunOptions = OptionsFor<typeof runFields>;

export interface EvolveOptions<Name extends string = string> extends Experiment<Name>, RunOptions {
  /** A folder in which to keep a checkpoint. It must not hold one already. */
  readonly checkpoint?: string;
  /** The events of an earlier run. Its commands are sent again, but for those of controllers that this run has too. */
  readonly replay?: readonly { readonly type: string }[];
}

/** Starts a run. A wrong option throws an `InputError` at once. */
export function evolve<Name extends string = never>(options: EvolveOptions<Name>): Run<Name> {
  const given = parseOptions("evolve", evolveOptions, options);
  const { threads, nats, checkpoint, checkpointEvery, signal, inspect, replay, ...experiment } = given;
  const module = moduleOf(options);
  const plan = planOf(experiment as unknown as Experiment);
  refuseUnusedSettings("evolve", [plan], module);
  if (checkpointEvery && !checkpoint) throw new OptionError("evolve", "checkpointEvery", "needs a checkpoint folder");
  const checkpoints = checkpoint
    ? new Checkpoints(checkpoint, serialize(plan.experiment, module), checkpointEvery)
    : undefined;
  return start({ ...configOf(plan, module), checkpoints, replay: replay && commandsIn(plan, replay) }, given);
}

/** Starts one of a study's runs: on a placement of the caller's, or on threads as `evolve` would. */
export function evolveOn<Name extends string>(
  placement: Placement | Pick<RunOptions, "threads">,
  experiment: Experiment<Name>,
  signal?: AbortSignal,
): Run<Name> {
  const config = configOf(planOf(experiment), moduleOf(experiment));
  if (typeof placement !== "function") return start(config, { ...placement, signal });
  return runOf(new Supervisor({ ...config, placement }), signal);
}

function configOf(plan: Plan, module?: UserModule): Pick<RunConfig, "plan" | "serialized"> {
  let described: SerializedExperiment | undefined;
  const serialized = (): SerializedExperiment => {
    described ??= serialize(experimentForHosts(plan), module);
    return described;
  };
  return { plan, serialized };
}

/** Continues the run whose checkpoint is in the folder, and goes on saving there. */
export async function resumeWith(catalogue: Catalogue, folder: string, options: RunOptions = {}): Promise<Run> {
  const { checkpointEvery, ...placing } = parseOptions("resume", z.strictObject(runFields), options);
  const { checkpoints, progress } = await Checkpoints.read(folder, checkpointEvery);
  const { serialized } = checkpoints;
  const module = serialized.module && (await loadModule(serialized.module.path, serialized.module.digest));
  const plan = planOf(deserialize(serialized, catalogue, module));
  return start({ ...configOf(plan, module), checkpoints, resumed: progress }, placing);
}

/** The seed of the run whose checkpoint the folder holds, if it holds one. */
export async function seedOfCheckpoint(folder: string): Promise<number | undefined> {
  if (!holdsCheckpoint(folder)) return undefined;
  return Object((await Checkpoints.read(folder)).checkpoints.serialized.experiment).seed;
}

/**
 * Gives a function that starts the run, so that its caller misses no event. If the folder holds this experiment's
 * checkpoint, the run goes on from there, also past its old end.
 */
export async function launcherFor(options: EvolveOptions): Promise<() => Run> {
  const { threads, nats, signal, checkpoint, ...experiment } = options;
  if (checkpoint === undefined || !holdsCheckpoint(checkpoint)) return () => evolve(options);
  const { checkpoints, progress } = await Checkpoints.read(checkpoint);
  const state = progress?.snapshot?.state;
  const generations = Math.max(experiment.generations ?? 0, state ? state.generation + Number(!state.ending) : 0);
  const plan = planOf({ ...experiment, generations });
  const [given, stored] = [serialize(plan.experiment), checkpoints.serialized].map((own) =>
    JSON.stringify({ ...Object(own.experiment), generations: 0 }),
  );
  if (given !== stored)
    throw new InputError(`${checkpoint} holds a search with other rows or options: give the same, or another folder`);
  const goesOn = state?.ending === "finished" && generations > state.generation;
  const resumed =
    goesOn && progress?.snapshot
      ? { ...progress, snapshot: { ...progress.snapshot, state: { ...state, ending: undefined } } }
      : progress;
  return () => start({ ...configOf(plan), checkpoints, resumed }, { threads, nats, signal });
}

function start<Name extends string>(given: Omit<RunConfig, "placement">, options: RunOptions): Run<Name> {
  const { threads, nats, signal, inspect } = options;
  const config = {
    ...given,
    inspect: inspect && shielded((event: InspectionEvent) => toObserver(inspect).next?.(event)),
  };
  if (nats !== undefined) {
    if (threads) throw new OptionError("evolve", "threads", "cannot go with nats: give it to each worker instead");
    return runOf(supervisorOnWorkers(config, nats), signal);
  }
  const placement: Placement = threads && threads > 1 ? onThreads(threads) : inProcess;
  // An experiment that cannot travel is refused now, like any other wrong option.
  if (placement !== inProcess) config.serialized();
  const automatic = threads === undefined && !inspect;
  const cores = threads ?? (automatic ? availableParallelism() : 1);
  const splits = splitsRows(config.plan);
  const plan = automatic ? withThreads(config.plan, cores) : config.plan;
  const supply =
    cores > 1 && !splits ? { placement: onThreads(1), local: true, capacity: async () => cores } : undefined;
  const supervisor = new Supervisor({ ...config, plan, placement, supply });
  const run = runOf<Name>(supervisor, signal);
  if (automatic && hostsAmong(plan, cores) > 1) {
    threadsWorthStarting(plan, run.generations$).subscribe(
      (count) => void supervisor.moveTo(onThreads(splits ? cores : count)),
    );
  }
  return run;
}

function supervisorOnWorkers(config: Omit<RunConfig, "placement">, nats: string | NatsOptions): Supervisor {
  const cluster = new OwnCluster(nats);
  config.serialized();
  const placement: Placement = cluster.placement(() => void supervisor.moveTo(placement));
  const supervisor = new Supervisor({ ...config, placement, supply: cluster.supply(), ready: () => cluster.connect() });
  supervisor.atEnd(() => void cluster.close());
  return supervisor;
}

function runOf<Name extends string>(supervisor: Supervisor, signal?: AbortSignal): Run<Name> {
  const abort = (): void => supervisor.abort(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  supervisor.atEnd(() => signal?.removeEventListener("abort", abort));
  return new Run<Name>(supervisor);
}
