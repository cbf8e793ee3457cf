import { z } from "zod";
import { natural } from "../../core/parts/options.ts";
import {
  evaluationSchema,
  figuresSchema,
  frontMemberSchema,
  individualsSchema,
  type MessageOf,
  packedBestSchema,
  shardSchema,
  steeredSchema,
} from "../protocol.ts";
import { stampedCommandSchema } from "../steering/schedule.ts";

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
  controllerStates: z.array(z.unknown()).readonly(),
  /** What commands have changed so far, and those that controllers have sent for the next generation. */
  steered: steeredSchema.optional(),
  pending: z.array(stampedCommandSchema).readonly().default([]),
  ending: z.enum(["solved", "finished", "stopped"]).optional(),
  stoppedBy: z.string().optional(),
});

const snapshotSchema = z.object({ state: runStateSchema, shards: z.array(shardSchema).readonly() });

/** What a checkpoint holds besides the experiment. Those of format 1 have no probes. */
export const progressSchema = z.object({
  /** Absent until generation 0 is complete. */
  snapshot: snapshotSchema.optional(),
  probes: individualsSchema.optional(),
  /** Fitness that has been paid for. */
  evaluated: z.array(z.object({ key: z.number(), check: z.number(), evaluation: evaluationSchema })).optional(),
  /** Those sent by hand, or being replayed, that are still to take effect. */
  commands: z.array(stampedCommandSchema).optional(),
  seconds: z.number(),
});

export type Progress = z.output<typeof progressSchema>;

/** What the supervisor knows at the end of a generation. */
export type RunState = z.output<typeof runStateSchema>;

/** The whole run at the end of one generation: all that it takes to go on from there, on any placement. */
export type Snapshot = z.output<typeof snapshotSchema>;

export type Report = MessageOf<"report">;
