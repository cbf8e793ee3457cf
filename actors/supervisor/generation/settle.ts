import { type Awaitable, andThen } from "../../../core/awaitable.ts";
import { frontOf } from "../../../core/population/front.ts";
import { solves } from "../../../core/problem.ts";
import { Forest } from "../../../core/program/forest.ts";
import { unpack } from "../../../core/program/pack.ts";
import type { EvaluationService } from "../../evaluation/service.ts";
import type { Plan } from "../../experiment/plan.ts";
import type { PackedBest } from "../../protocol.ts";
import type { ProblemChecks } from "../problem-checks.ts";
import type { Report, RunState } from "../run-state.ts";

export interface Settling {
  readonly plan: Plan;
  readonly service: EvaluationService;
  readonly checks: ProblemChecks;
  /** The name of an actor's host, if it is another than the supervisor's. */
  hostOf(actor: number): string | undefined;
}

/** The state after one more generation, but for its measures and its steering. A new best in it has been confirmed. */
export function settle(
  { plan, service, checks, hostOf }: Settling,
  before: RunState | undefined,
  reports: readonly Report[],
  reportsByDeme: readonly (readonly Report[])[],
): Awaitable<RunState> {
  const { problem } = plan;
  const demeBests = reportsByDeme.map((own, deme) =>
    fittestOf(problem.varies ? undefined : before?.demeBests[deme], own.flatMap(bestIn)),
  );
  const leader = fittestOf(undefined, demeBests);
  return andThen(problem.varies === "cases" ? onAllCases(plan, service, leader) : leader, (rival) => {
    const outdated =
      problem.varies === "target" &&
      `${before?.best.fitness} ${before?.best.program}` !== `${rival.fitness} ${rival.program}`;
    const state = stateAfter(plan, before, reports, fittestOf(outdated ? undefined : before?.best, [rival]), demeBests);
    if (state.best === before?.best) return state;
    const finder = reports.find(({ record }) => record === state.best.program);
    return andThen(checks.confirm(state, [state.best], finder && hostOf(finder.actor)), () =>
      problem.heldOut
        ? andThen(service.afresh(state.best.program, { heldOut: true }), ([{ fitness }]) => ({
            ...state,
            heldOut: fitness,
          }))
        : state,
    );
  });
}

/** The state with a reported program as its best, if that is fitter. */
export function withBest(plan: Plan, state: RunState | undefined, report: Report): RunState {
  const best = fittestOf(state?.best, bestIn(report));
  if (best === state?.best) return state;
  return {
    ...(state ?? stateAfter(plan, undefined, [report], best, [best])),
    best,
    heldOut: undefined,
    ending: undefined,
  };
}

function stateAfter(
  plan: Plan,
  before: RunState | undefined,
  reports: readonly Report[],
  best: PackedBest,
  demeBests: readonly PackedBest[],
): RunState {
  const { generation } = reports[0];
  const solved = plan.earlyStop && solves(plan.problem, best.fitness);
  const total = (field: "size" | "nodes" | "evaluations" | "timeouts", earlier = 0): number =>
    reports.reduce((sum, report) => sum + report[field], earlier);
  const evaluations = total("evaluations", before?.evaluations);
  const spent =
    generation >= plan.generations || evaluations >= (plan.experiment.evaluations ?? Number.POSITIVE_INFINITY);
  return {
    generation,
    best,
    heldOut: before?.heldOut,
    demeBests,
    improvedAt: before?.best === best ? before.improvedAt : generation,
    front: plan.front ? frontOf([...(before?.front ?? []), ...reports.flatMap(({ entrants }) => entrants)]) : [],
    individuals: total("size", before?.individuals),
    nodes: total("nodes", before?.nodes),
    evaluations,
    timeouts: total("timeouts", before?.timeouts),
    measures: {},
    controllerStates: [],
    pending: [],
    ending: solved ? "solved" : spent ? "finished" : undefined,
  };
}

/** A generation's best on its own cases can be compared with the run's only on all of them. */
function onAllCases({ problem }: Plan, service: EvaluationService, { program }: PackedBest): Awaitable<PackedBest> {
  const forest = new Forest(problem.primitives);
  return andThen(service.evaluate(forest, unpack(forest, program)), ([{ fitness }]) => ({ fitness, program }));
}

function bestIn({ best, record }: Report): PackedBest[] {
  return record ? [{ fitness: best, program: record }] : [];
}

/** Only a strictly fitter program replaces the best, so a tie goes to the earlier generation, then to the earlier actor. */
function fittestOf(holder: PackedBest | undefined, rivals: readonly PackedBest[]): PackedBest {
  return rivals.reduce((best, rival) => (rival.fitness < best.fitness ? rival : best), holder ?? rivals[0]);
}
