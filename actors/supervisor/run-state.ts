import { z } from "zod";
import { natural } from "../../core/parts/options.ts";
import { frontOf } from "../../core/population/front.ts";
import { solves } from "../../core/problem.ts";
import type { RunFigures } from "../../metrics/figures.ts";
import type { Reading } from "../../metrics/observers/measure-set.ts";
import type { Plan } from "../experiment/plan.ts";
import {
  figuresSchema,
  frontMemberSchema,
  individualsSchema,
  type MessageOf,
  type PackedBest,
  packedBestSchema,
  shardSchema,
} from "../protocol.ts";

const runStateSchema = z.object({
  generation: natural,
  /** The best so far of the run, and of each deme. */
  best: packedBestSchema,
  demeBests: z.array(packedBestSchema).readonly(),
  improvedAt: natural,
  front: z.array(frontMemberSchema).readonly(),
  individuals: z.number(),
  nodes: z.number(),
  evaluations: z.number(),
  measures: figuresSchema,
  /** The state of each stop rule. */
  stopStates: z.array(z.unknown()).readonly(),
  ending: z.enum(["solved", "finished", "stopped"]).optional(),
  stoppedBy: z.string().optional(),
});

const snapshotSchema = z.object({ state: runStateSchema, shards: z.array(shardSchema).readonly() });

/** What a checkpoint holds besides the experiment. Those of format 1 have no probes. */
export const progressSchema = z.object({
  snapshot: snapshotSchema,
  probes: individualsSchema.optional(),
  seconds: z.number(),
});

export type Progress = z.output<typeof progressSchema>;

/** What the supervisor knows at the end of a generation. */
export type RunState = z.output<typeof runStateSchema>;

/** The whole run at the end of one generation: all that it takes to go on from there, on any placement. */
export type Snapshot = z.output<typeof snapshotSchema>;

export type Report = MessageOf<"report">;

/** The state after one more generation, but for what depends on its measures. */
export function settle(
  plan: Plan,
  before: RunState | undefined,
  reportsByDeme: readonly (readonly Report[])[],
): RunState {
  const reports = reportsByDeme.flat();
  const { generation } = reports[0];
  const demeBests = reportsByDeme.map((own, deme) =>
    fittestOf(
      before?.demeBests[deme],
      own.flatMap(({ best, record }) => (record ? [{ fitness: best, program: record }] : [])),
    ),
  );
  const best = fittestOf(before?.best, demeBests);
  const solved = plan.earlyStop && solves(plan.problem, best.fitness);
  return {
    generation,
    best,
    demeBests,
    improvedAt: before?.best === best ? before.improvedAt : generation,
    front: plan.front ? frontOf([...(before?.front ?? []), ...reports.flatMap(({ entrants }) => entrants)]) : [],
    individuals: reports.reduce((sum, { size }) => sum + size, before?.individuals ?? 0),
    nodes: reports.reduce((sum, { nodes }) => sum + nodes, before?.nodes ?? 0),
    evaluations: reports.reduce((sum, { evaluations }) => sum + evaluations, before?.evaluations ?? 0),
    measures: {},
    stopStates: [],
    ending: solved ? "solved" : generation >= plan.generations ? "finished" : undefined,
  };
}

/** Completes a state with its generation's measures, and with what the stop rules make of them. */
export function conclude(
  { stop }: Plan,
  state: RunState,
  { figures, reading }: { figures: RunFigures; reading: Reading },
  before: RunState | undefined,
): RunState {
  const stopStates = stop.map((rule, index) => {
    const measures = { ...figures.measures, ...reading.strictly(rule.measures ?? []) };
    return rule.update(before?.stopStates[index], { ...figures, measures });
  });
  const stoppedBy = state.ending ? undefined : stop.find((rule, index) => rule.met(stopStates[index]))?.name;
  return {
    ...state,
    measures: figures.measures,
    stopStates,
    ...(stoppedBy !== undefined && { ending: "stopped", stoppedBy }),
  };
}

/** The state with a reported program as its best, if that is fitter. */
export function withBest(plan: Plan, state: RunState | undefined, report: Report): RunState {
  const reported = settle(plan, undefined, [[report]]);
  return state ? { ...state, best: fittestOf(state.best, [reported.best]) } : { ...reported, ending: undefined };
}

/** Only a strictly fitter program replaces the best, so a tie goes to the earlier generation, then to the earlier actor. */
function fittestOf(holder: PackedBest | undefined, rivals: readonly PackedBest[]): PackedBest {
  return rivals.reduce((best, rival) => (rival.fitness < best.fitness ? rival : best), holder ?? rivals[0]);
}
