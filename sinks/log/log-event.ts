import { z } from "zod";
import { EVENT_FORMAT, type SettingsSummary } from "../../actors/events.ts";
import { stampedCommandSchema } from "../../actors/steering/schedule.ts";
import { InputError } from "../../core/input-error.ts";
import { MAX_DEMES } from "../../core/migration/topology.ts";
import { natural, shaped } from "../../core/parts/options.ts";
import { PORTRAIT_LIMIT, type Portrait } from "../../core/portrait.ts";
import type { Program } from "../../core/program/program.ts";

const deme = natural.max(MAX_DEMES);
/** JSON has null for what is invalid or undefined. */
const figure = z.number().nullable();
const program = z.custom<Program | string>((text) => typeof text === "string");
const figures = { generation: natural, best: figure, meanSize: figure, measures: z.record(z.string(), figure) };
const layer = z.object({ levels: z.array(z.number()).readonly(), cells: z.string() });

const cells = z.array(natural).max(PORTRAIT_LIMIT);
const points = z.array(z.tuple([figure, figure])).max(PORTRAIT_LIMIT);
const portraits = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("path"), width: natural, height: natural, path: cells, found: cells, missed: cells }),
  z.object({ kind: z.literal("curve"), xLabel: z.string(), yLabel: z.string(), points, line: points }),
  z.object({ kind: z.literal("cases"), errors: z.array(figure).max(PORTRAIT_LIMIT), casesPerSquare: natural }),
]);
const labelled = portraits.and(z.object({ caption: z.string(), inputs: z.array(z.string()).optional() }));
const portrait = z.custom<Portrait>((value) => labelled.safeParse(value).success);

/** Throws unless a reader of the log would accept it. */
export function checkPortrait(made: Portrait): void {
  const issue = labelled.safeParse(JSON.parse(JSON.stringify(made))).error?.issues[0];
  if (issue) throw new InputError(`its portrait has no valid "${issue.path.join(".") || "kind"}" (${issue.message})`);
}

const score = z.object({ r2: figure, rmse: figure });
const candidate = z.object({ formula: z.string(), size: natural, training: score, validation: score.optional() });

const settings = shaped<SettingsSummary>(
  {
    problem: z.object({ name: z.string() }),
    model: z.object({ kind: z.string(), count: deme.optional() }),
    population: natural,
    generations: natural,
    measures: z.array(z.string()),
    objectives: z.record(z.string(), z.string()).optional(),
    descriptors: z
      .record(z.string(), z.object({ range: z.tuple([z.number(), z.number()]), bins: natural.min(1) }))
      .optional(),
  },
  "a run's settings",
);

function event<const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), run: natural, ...shape });
}

/** What a reader of a log relies on. Events may hold more. */
const EVENTS = {
  start: event("start", {
    seed: z.number(),
    settings,
    resumedAt: natural.optional(),
    resumedWith: z
      .object({ individuals: z.number(), nodes: z.number(), evaluations: natural, measures: figures.measures })
      .optional(),
    details: z.boolean().optional(),
    origin: z.object({ name: z.string(), run: natural }).optional(),
  }),
  placement: event("placement", {
    actors: z.array(z.object({ name: z.string(), deme, first: natural, size: natural, host: z.string() })).readonly(),
  }),
  notice: event("notice", { message: z.string() }),
  command: event("command", stampedCommandSchema.shape),
  migration: event("migration", { generation: natural, from: deme, to: deme, count: natural }),
  best: event("best", { generation: natural, fitness: figure, program }),
  deme: event("deme", { deme, ...figures }),
  generation: event("generation", { ...figures, evaluations: natural, improvedAt: natural.optional() }),
  result: event("result", {
    generation: natural,
    ending: z.enum(["solved", "finished", "stopped", "aborted"]),
    stoppedBy: z.string().optional(),
    best: z.object({ fitness: figure, program }),
    paretoFront: z
      .array(z.object({ program, objectives: figures.measures }))
      .readonly()
      .optional(),
    archive: z
      .array(z.object({ fitness: figure, program, cell: z.array(natural).readonly() }))
      .readonly()
      .optional(),
    seconds: z.number(),
  }),
  fit: event("fit", {
    ending: z.enum(["solved", "finished", "aborted"]),
    outliers: natural,
    choice: candidate,
    front: z.array(candidate),
    portrait,
  }),
  failure: event("failure", { message: z.string() }),
  actors: event("actors", { actors: z.array(z.object({ state: z.string(), generation: natural })).readonly() }),
  portrait: event("portrait", { generation: natural, portrait }),
  front: event("front", { generation: natural, size: natural, points: z.array(z.array(figure)) }),
  archive: event("archive", { generation: natural, occupied: natural, fitness: layer }),
  grids: event("grids", {
    generation: natural,
    grids: z.array(z.object({ deme, width: natural, height: natural, stride: natural.min(1) })).readonly(),
    fitness: layer,
    genotype: layer,
  }),
};

export type Logged<Type extends keyof typeof EVENTS> = z.output<(typeof EVENTS)[Type]>;

/** An event with the number of its run: fresh from that run, or read back from JSON. */
export type LogEvent = Logged<keyof typeof EVENTS>;

/** The line is no event at all, such as one that a user's code printed. */
export class NoEventError extends InputError {
  constructor() {
    super("it is not a line of skerry run --json");
  }
}

/** Reads one line of JSON, of this format or an earlier one. An event of an unknown type gives nothing. */
export function parseLogEvent(line: string): LogEvent | undefined {
  const found = JSON.parse(line);
  if (typeof found?.type !== "string") throw new NoEventError();
  if (!Object.hasOwn(EVENTS, found.type)) return undefined;
  if (
    found.type === "start" &&
    !(Number.isInteger(found.format) && found.format >= 1 && found.format <= EVENT_FORMAT)
  ) {
    throw new InputError(
      `it is in event format ${JSON.stringify(found.format)}, and this Skerry reads formats up to ${EVENT_FORMAT}`,
    );
  }
  const { error } = EVENTS[found.type as keyof typeof EVENTS].safeParse(found);
  if (error) throw new InputError(`its ${found.type} event has no valid "${error.issues[0].path.join(".")}"`);
  return found;
}
