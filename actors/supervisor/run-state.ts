import { z } from "zod";
import { natural } from "../../core/parts/options.ts";
import type { RunFigures } from "../../metrics/figures.ts";
import type { Reading } from "../../metrics/observers/measure-set.ts";
import type { Plan } from "../experiment/plan.ts";
import {
  evaluationSchema,
  figuresSchema,
  frontMemberSchema,
  individualsSchema,
  type MessageOf,
  packedBestSchema,
  shardSchema,
} from "../protocol.ts";

const runStateSchema = z.object({
  generation: natural,
  /** The best so far of the run, and of each deme. */
  best: packedBestSchema,
  demeBests: z.array(packedBestSchema).readonly(),
  /** The best's fitness on the held-out cases. */
  heldOut: packedBestSchema.shape.fitness.optional(),
  improvedAt: natural,
  front: z.array(frontMemberSchema).readonly(),
  individuals: z.number(),
  nodes: z.number(),
  evaluations: z.number(),
  timeouts: z.number().default(0),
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
  /** Fitness that has been paid for. */
  evaluated: z.array(z.object({ key: z.number(), check: z.number(), evaluation: evaluationSchema })).optional(),
  seconds: z.number(),
});

export type Progress = z.output<typeof progressSchema>;

/** What the supervisor knows at the end of a generation. */
export type RunState = z.output<typeof runStateSchema>;

/** The whole run at the end of one generation: all that it takes to go on from there, on any placement. */
export type Snapshot = z.output<typeof snapshotSchema>;

export type Report = MessageOf<"report">;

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
