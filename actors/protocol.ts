import { z } from "zod";
import { natural } from "../core/parts/options.ts";
import { DIRECTIONS } from "../core/population/columns.ts";
import type { Summarized } from "../metrics/observers/measure-set.ts";

// Every message may be repeated, delayed or overtaken without changing a result. None is lost: where one could be,
// the supervisor starts all the actors again from a snapshot. A message for a whole host goes to its first actor.

/** Unlike `z.number()`, this lets the infinities and NaN through. */
const figure = z.custom<number>((value) => typeof value === "number");
const words = z.custom<Int32Array>((value) => value instanceof Int32Array);
const doubles = z.custom<Float64Array>((value) => value instanceof Float64Array);
const programs = words;
const column = z.object({
  name: z.string(),
  width: natural,
  direction: z.enum(DIRECTIONS).optional(),
  values: doubles,
});
export const individualsSchema = z.object({
  programs,
  fitness: doubles,
  columns: z.array(column).readonly().optional(),
});
const individuals = individualsSchema;
const isFinding = (item: unknown): boolean =>
  typeof item === "object" && item !== null && (!("error" in item) || typeof item.error === "string");
/** Most messages have these, and a union of schemas would cost more than all the rest of their check. */
const findings = z.custom<readonly Summarized[]>((list) => Array.isArray(list) && list.every(isFinding));
/** The measures' values for one population after another, and the places of those that failed. */
const packedReadings = z.object({
  values: doubles,
  errors: z.array(z.object({ at: natural, error: z.string() })).readonly(),
});

export const figuresSchema = z.record(z.string(), figure);
export const packedBestSchema = z.object({ fitness: figure, program: programs });

export const frontMemberSchema = packedBestSchema.extend({ size: natural });

/** Migrants or border cells, from actor to actor. `generation` is the one in which they are taken in. */
const packet = z.object({ type: z.literal("packet"), generation: natural, from: natural, to: natural, individuals });

/** What an island must remember besides its residents. */
const exchangeMemory = z.object({
  /** Packets that it has sent and that are still on their way. */
  outbox: z.array(packet).readonly(),
  /** Its migration rule's measures at the last epoch. */
  readings: figuresSchema.optional(),
});

/** One actor's state at the end of a generation. Randomness is keyed, so none of that is in it. */
export const shardSchema = z.object({
  deme: natural,
  first: natural,
  individuals,
  memory: exchangeMemory.optional(),
  /** The cases that it was scored on, where that is a sample. */
  sample: words.optional(),
  breeder: z.object({ data: z.unknown().optional(), individuals: individuals.optional() }).optional(),
});

/** What commands have changed for one deme, as data. */
const steered = z.object({
  /** Its breeding options, over the experiment's. */
  breeding: z.unknown().optional(),
  /** The migration's options and topology from each generation on, as far back as migrants may be on their way. */
  migrations: z.array(z.object({ from: natural, options: z.unknown() })).readonly(),
});
export const steeredSchema = steered.extend({ breeding: z.array(z.unknown()).readonly() });

/** What commands do to one deme in one generation. */
const directive = steered.extend({
  generation: natural,
  restart: z.boolean(),
  programs: z.array(z.string()).readonly(),
});

const begin = z.object({
  type: z.literal("begin"),
  from: z
    .object({
      generation: natural,
      shards: z.array(shardSchema).readonly(),
      best: packedBestSchema,
      steered: steered.optional(),
    })
    .optional(),
});
/** A host's actors may make generations up to `through`. `keep` is the oldest that the supervisor may still ask about. */
const advance = z.object({
  type: z.literal("advance"),
  through: natural,
  keep: natural,
  /** One for each of them. */
  directives: z.array(directive).readonly().optional(),
});
/** What a host needs to summarize a generation. It has only the bests that differ from the generation before. */
const brief = z.object({
  type: z.literal("brief"),
  generation: natural,
  /** Whether the run ends with it, however much further the actors were allowed. */
  last: z.boolean().optional(),
  best: programs.optional(),
  demeBests: z.array(z.object({ actor: natural, program: programs })).readonly(),
  shares: findings,
});
const collect = z.object({ type: z.literal("collect"), generation: natural });

const inspect = z.object({ type: z.literal("inspect"), generation: natural });
/** Asks for `status` messages from now on. */
const watch = z.object({ type: z.literal("watch") });

export const evaluationSchema = z.object({
  fitness: figure,
  errors: doubles.optional(),
  outputs: doubles.optional(),
  columns: z.record(z.string(), z.array(figure).readonly()).optional(),
  timedOut: z.boolean().optional(),
});

/** Asks a host to score programs. Any of its actors can answer, even before `begin`. */
const evaluate = z.object({
  type: z.literal("evaluate"),
  id: z.string(),
  programs,
  choice: z.object({ generation: natural, sample: words, heldOut: z.boolean() }).partial().optional(),
  fresh: z.boolean().optional(),
  /** If given, a worker makes this wait while that many of the run's requests are under way on its threads. */
  concurrency: z.int().min(1).optional(),
});
const evaluated = z.object({
  type: z.literal("evaluated"),
  id: z.string(),
  outcome: z.union([
    z.object({ evaluations: z.array(evaluationSchema), ms: z.number() }),
    z.object({ error: z.string(), badInput: z.boolean() }),
  ]),
});

const fromActor = z.object({ actor: natural, generation: natural });
/** An actor's generation. It travels alone only with its host's best program so far, and always among `reports`. */
const report = fromActor.extend({
  type: z.literal("report"),
  best: figure,
  /** The program of that fitness, when the actor has seen none as good before. */
  record: programs.optional(),
  /** The same for the front of size against fitness, in a run that keeps one. */
  entrants: z.array(frontMemberSchema).readonly(),
  size: natural,
  nodes: natural,
  evaluations: natural,
  timeouts: natural,
  arrivals: z.array(z.object({ from: natural, count: natural })).readonly(),
});
/** `sender` is the host's place among those that have actors. */
const fromHost = z.object({ sender: natural, generation: natural });
const reports = fromHost.extend({
  type: z.literal("reports"),
  figures: doubles,
  news: z.array(report.pick({ actor: true, record: true, entrants: true, arrivals: true })).readonly(),
  shares: findings,
});
/** To the host whose turn it is to merge: this one's part of the whole population, and its demes' own values. */
const summary = fromHost.extend({ type: z.literal("summary"), whole: findings, demes: packedReadings });
/** From that host to the supervisor. `demes` is by sender. */
const readings = z.object({
  type: z.literal("readings"),
  generation: natural,
  whole: packedReadings,
  demes: z.array(packedReadings).readonly(),
});
const snapshot = fromActor.extend({ type: z.literal("snapshot"), shard: shardSchema });
const sketch = fromActor.extend({
  type: z.literal("sketch"),
  fitness: doubles,
  genotypes: words,
  origins: doubles,
  columns: z.array(column).readonly(),
  cells: words.optional(),
});
const status = fromActor.extend({
  type: z.literal("status"),
  state: z.enum(["idle", "seeding", "restoring", "evaluating", "exchanging", "paused", "breeding", "done", "failed"]),
});
const failure = fromActor.extend({
  type: z.literal("failure"),
  message: z.string(),
  stack: z.string().optional(),
  badInput: z.boolean(),
});

export const messageSchema = z.discriminatedUnion("type", [
  begin,
  advance,
  brief,
  collect,
  inspect,
  watch,
  evaluate,
  evaluated,
  packet,
  report,
  reports,
  summary,
  readings,
  snapshot,
  sketch,
  status,
  failure,
]);

export type Message = z.output<typeof messageSchema>;
export type MessageOf<Type extends Message["type"]> = Extract<Message, { type: Type }>;
export type Origin = NonNullable<MessageOf<"begin">["from"]>;
export type Steered = z.output<typeof steered>;
export type Directive = z.output<typeof directive>;
export type Packet = MessageOf<"packet">;
export type Shard = z.output<typeof shardSchema>;
export type PackedBest = z.output<typeof packedBestSchema>;
export type FrontMember = z.output<typeof frontMemberSchema>;
export type ExchangeMemory = z.output<typeof exchangeMemory>;
export type PackedReadings = z.output<typeof packedReadings>;
export type Arrivals = MessageOf<"report">["arrivals"];

/** Whether someone may be idle until they have it, or it must get out before a user's code can hang. The rest can wait. */
export function isUrgent({ type }: Message): boolean {
  return type === "packet" || type === "evaluate" || type === "evaluated" || type === "report";
}
