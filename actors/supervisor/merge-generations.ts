import { concatMap, filter, map, type Observable, type ObservableInput, takeWhile, tap, zip } from "rxjs";
import { andThen, isThenable } from "../../core/awaitable.ts";
import { oriented } from "../../core/problem.ts";
import { unpackPrograms } from "../../core/program/pack.ts";
import type { Program } from "../../core/program/program.ts";
import type { Figures } from "../../metrics/figures.ts";
import type { Reading, Summarized } from "../../metrics/observers/measure-set.ts";
import { gatherGenerations, type PackedBriefing } from "../../metrics/observers/observers.ts";
import type { BestEvent, RunEvent } from "../events.ts";
import type { Plan } from "../experiment/plan.ts";
import type { Message, MessageOf, PackedBest } from "../protocol.ts";
import type { Observation } from "../steering/react.ts";
import type { Partition } from "../transport/partitions.ts";
import type { Transport } from "../transport/transport.ts";
import type { Report, RunState } from "./run-state.ts";
import { type Settling, settle } from "./settle.ts";

/** One generation of the whole run, ready to be published. */
export interface GenerationRecord {
  readonly state: RunState;
  readonly events: readonly RunEvent[];
  readonly observation: Observation;
  /** By name, the measures that threw. */
  readonly measureErrors: ReadonlyMap<string, string>;
}

interface Settled {
  readonly state: RunState;
  readonly reportsByDeme: readonly (readonly Report[])[];
}

type Summary = MessageOf<"summary">;

export interface Merging extends Settling {
  readonly partitions: readonly Partition[];
  readonly transport: Transport;
  readonly inbox: Observable<Message>;
  readonly origin?: RunState;
}

/** Merges the actors' messages into generations: their reports, then a briefing back to each, then their summaries. */
export function mergeGenerations(merging: Merging): Observable<GenerationRecord> {
  const { plan, partitions, transport, inbox, origin } = merging;
  const { measureSet, demes } = plan;
  const first = (origin?.generation ?? -1) + 1;
  let latest = origin;

  function byDeme<Item extends { actor: number }>(items: readonly Item[]): Item[][] {
    const groups = demes.map((): Item[] => []);
    for (const item of items) groups[partitions[item.actor].deme].push(item);
    return groups;
  }

  function settleNext(reports: readonly Report[]): ObservableInput<Settled> {
    const reportsByDeme = byDeme(reports);
    const settled = andThen(settle(merging, latest, reportsByDeme), (state) => {
      latest = state;
      return { state, reportsByDeme };
    });
    return isThenable(settled) ? settled : [settled];
  }

  function brief({ state, reportsByDeme }: Settled): void {
    const briefingOf = (best: PackedBest, shares: readonly (readonly Summarized[])[]): PackedBriefing => ({
      best: measureSet.needsBest ? best.program : undefined,
      shares: measureSet.mergeShares(shares),
    });
    const own = reportsByDeme.map((reports, deme) =>
      briefingOf(
        state.demeBests[deme],
        reports.map(({ shares }) => shares),
      ),
    );
    const whole =
      demes.length > 1
        ? briefingOf(
            state.best,
            own.map(({ shares }) => shares),
          )
        : undefined;
    for (const [actor, { deme }] of partitions.entries()) {
      transport.publish(actor, { type: "brief", generation: state.generation, deme: own[deme], whole });
    }
  }

  const settled = inbox.pipe(
    filter((message) => message.type === "report"),
    gatherGenerations<Report>(partitions.length, first),
    concatMap(settleNext),
    takeWhile(({ state }) => !state.ending, true),
  );
  const summaries = inbox.pipe(
    filter((message) => message.type === "summary"),
    gatherGenerations<Summary>(partitions.length, first),
  );
  const measured: Observable<readonly [Settled, readonly Summary[]]> =
    measureSet.measures.length > 0
      ? zip(settled.pipe(tap(brief)), summaries)
      : settled.pipe(map((generation) => [generation, []] as const));
  return measured.pipe(map(([generation, found]) => recordOf(plan, generation, byDeme(found))));
}

function recordOf(plan: Plan, settled: Settled, summariesByDeme: readonly (readonly Summary[])[]): GenerationRecord {
  const { measureSet, demes, logBase } = plan;
  const { state, reportsByDeme } = settled;
  const { generation, evaluations, improvedAt } = state;
  const measureErrors = new Map<string, string>();

  function measure(found: readonly (readonly Summarized[])[]): Reading {
    const reading = measureSet.read(measureSet.merge(found), logBase);
    for (const [{ name }, message] of reading.errors) measureErrors.set(name, message);
    return reading;
  }

  function figuresOf(reports: readonly Report[], reading: Reading): Omit<Figures, "generation"> {
    let [best, nodes, size] = [Number.POSITIVE_INFINITY, 0, 0];
    for (const report of reports) {
      best = Math.min(best, report.best);
      nodes += report.nodes;
      size += report.size;
    }
    return {
      best: oriented(plan.problem, best),
      meanSize: nodes / size,
      measures: Object.freeze(reading.byName(plan.measures)),
    };
  }

  const events: RunEvent[] = [];
  const reports = reportsByDeme.flat();
  for (const { actor, arrivals } of reports) {
    for (const { from, count } of arrivals) events.push({ type: "migration", generation, from, to: actor, count });
  }
  if (improvedAt === generation) events.push(bestEventOf(plan, state));
  const observed = (demes.length > 1 ? reportsByDeme : []).map((own, deme) => {
    const reading = measure(summariesByDeme[deme].map((summary) => summary.deme));
    return { figures: { type: "deme", generation, deme, ...figuresOf(own, reading) } as const, reading };
  });
  for (const { figures } of observed) events.push(figures);
  const reading = measure(summariesByDeme.flat().map(({ deme, whole }) => whole ?? deme));
  const figures = Object.freeze({
    type: "generation",
    generation,
    ...figuresOf(reports, reading),
    evaluations,
    improvedAt,
  } as const);
  return {
    state: { ...state, measures: figures.measures },
    observation: { whole: { figures, reading }, demes: observed.length > 0 ? observed : [{ figures, reading }] },
    events: [...events, figures],
    measureErrors,
  };
}

function bestEventOf({ problem }: Plan, { generation, best, heldOut }: RunState): BestEvent {
  let program: Program | undefined;
  return {
    type: "best",
    generation,
    fitness: oriented(problem, best.fitness),
    ...(heldOut !== undefined && { heldOut: oriented(problem, heldOut) }),
    // Most runs have nobody who reads it.
    get program() {
      program ??= unpackPrograms(problem.primitives, best.program)[0];
      return program;
    },
  };
}
