import { concatMap, filter, map, type Observable, type ObservableInput, takeWhile, tap, zip } from "rxjs";
import { andThen, isThenable } from "../../../core/awaitable.ts";
import { oriented } from "../../../core/problem.ts";
import { unpackPrograms } from "../../../core/program/pack.ts";
import type { Program } from "../../../core/program/program.ts";
import type { Figures } from "../../../metrics/figures.ts";
import { Reading, type Summarized } from "../../../metrics/observers/measure-set.ts";
import { gatherGenerations } from "../../../metrics/observers/observers.ts";
import type { BestEvent, RunEvent } from "../../events.ts";
import type { Plan } from "../../experiment/plan.ts";
import type { Message, MessageOf } from "../../protocol.ts";
import { measuresInOrder, unpackReadings, unpackReports } from "../../reports.ts";
import type { Observation } from "../../steering/react.ts";
import { actorsByHost, type Partition } from "../../transport/partitions.ts";
import type { Transport } from "../../transport/transport.ts";
import type { Report, RunState } from "../run-state.ts";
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
  readonly before?: RunState;
  /** By actor. */
  readonly reports: readonly Report[];
  readonly reportsByDeme: readonly (readonly Report[])[];
  /** By host. */
  readonly shares: readonly (readonly Summarized[])[];
}

interface Readings {
  readonly whole: Reading;
  /** Empty if there is only one deme. */
  readonly demes: readonly Reading[];
}

const NO_READING = new Reading();

export interface Merging extends Settling {
  readonly partitions: readonly Partition[];
  readonly transport: Transport;
  readonly inbox: Observable<Message>;
  readonly origin?: RunState;
}

/** Merges the hosts' messages into generations: their reports, then a briefing back to each, then the measures' values. */
export function mergeGenerations(merging: Merging): Observable<GenerationRecord> {
  const { plan, partitions, transport, inbox, origin } = merging;
  const { measureSet, demes } = plan;
  const hosts = actorsByHost(partitions);
  const measures = measuresInOrder(plan);
  const first = (origin?.generation ?? -1) + 1;
  let latest = origin;

  function settleNext(fromHosts: readonly MessageOf<"reports">[]): ObservableInput<Settled> {
    const reportsByDeme = demes.map((): Report[] => []);
    const reports: Report[] = [];
    for (const [host, packed] of fromHosts.entries()) reports.push(...unpackReports(packed, hosts[host]));
    for (const report of reports) reportsByDeme[partitions[report.actor].deme].push(report);
    const before = latest;
    const settled = andThen(settle(merging, before, reports, reportsByDeme), (state) => {
      latest = state;
      return { state, before, reports, reportsByDeme, shares: fromHosts.map(({ shares }) => shares) };
    });
    return isThenable(settled) ? settled : [settled];
  }

  function brief({ state, before, shares: byHost }: Settled): void {
    const { generation } = state;
    const last = state.ending !== undefined;
    const known = generation > first ? before : undefined;
    const best = measureSet.needsBest && state.best !== known?.best ? state.best.program : undefined;
    const shares = measureSet.mergeShares(byHost);
    // Where there are several demes, each is one actor.
    const improved = (deme: number): boolean => state.demeBests[deme] !== known?.demeBests[deme];
    for (const actors of hosts) {
      const news = measureSet.needsBest && demes.length > 1 ? actors.filter(improved) : [];
      const demeBests = news.map((actor) => ({ actor, program: state.demeBests[actor].program }));
      transport.publish(actors[0], { type: "brief", generation, last, best, demeBests, shares });
    }
  }

  const settled = inbox.pipe(
    filter((message) => message.type === "reports"),
    gatherGenerations(hosts.length, first),
    concatMap(settleNext),
    takeWhile(({ state }) => !state.ending, true),
  );
  if (measures.length === 0)
    return settled.pipe(map((generation) => recordOf(plan, generation, { whole: NO_READING, demes: [] })));
  const readings = inbox.pipe(
    filter((message) => message.type === "readings"),
    gatherGenerations(1, first),
    map(([{ whole, demes }]) => ({
      whole: unpackReadings(measures, whole)[0],
      demes: demes.flatMap((ofHost) => unpackReadings(measures, ofHost)),
    })),
  );
  return zip(settled.pipe(tap(brief)), readings).pipe(map(([generation, read]) => recordOf(plan, generation, read)));
}

function recordOf(plan: Plan, { state, reports, reportsByDeme }: Settled, readings: Readings): GenerationRecord {
  const { demes } = plan;
  const { generation, evaluations, improvedAt } = state;
  const measureErrors = new Map<string, string>();
  for (const { errors } of [...readings.demes, readings.whole]) {
    for (const [{ name }, message] of errors) measureErrors.set(name, message);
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
  for (const { actor, arrivals } of reports) {
    for (const { from, count } of arrivals) events.push({ type: "migration", generation, from, to: actor, count });
  }
  if (improvedAt === generation) events.push(bestEventOf(plan, state));
  const observed = (demes.length > 1 ? reportsByDeme : []).map((own, deme) => {
    const reading = readings.demes[deme] ?? NO_READING;
    return { figures: { type: "deme", generation, deme, ...figuresOf(own, reading) } as const, reading };
  });
  for (const { figures } of observed) events.push(figures);
  const reading = readings.whole;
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
