import { z } from "zod";
import { descriptorsSchema } from "../../core/archive/descriptors.ts";
import { type Emigration, type Immigration, replaceWorst, sendBest } from "../../core/migration/policies.ts";
import { randomTopology } from "../../core/migration/topologies.ts";
import { MAX_DEMES, topologySchema } from "../../core/migration/topology.ts";
import type { OptionsFor } from "../../core/parts/options.ts";
import { callable, oneOf, parseOptions, probability, wholeNumber } from "../../core/parts/options.ts";
import type { BreederFactory } from "../../core/population/breeding.ts";
import { inheritedColumnSchema } from "../../core/population/columns.ts";
import { direct, type Replacement } from "../../core/population/replacement.ts";
import { NEIGHBORHOODS } from "../../core/population/torus.ts";
import { breedingFields, MAX_POPULATION } from "./breeding-options.ts";
import { migrationRuleSchema } from "./migration-rules.ts";

export const MAX_GENERATIONS = 1_000_000_000;
export const DEFAULT_ISLANDS = 5;

const side = wholeNumber(1, MAX_POPULATION);

const cellularFields = {
  /** [width, height]. @default the squarest torus that the population fills */
  grid: z.tuple([side, side], { error: "must be a width and a height, such as [40, 25]" }).readonly().optional(),
  /** How many actors share the grid. It never changes a result. @default one for each thread or worker */
  blocks: wholeNumber(1, MAX_DEMES).optional(),
  /** @default "moore" */
  neighborhood: oneOf(NEIGHBORHOODS).default("moore"),
  /** @default direct() */
  replacement: callable<Replacement>("greedy()").default(() => direct()),
};

const panmicticModel = z.strictObject({ kind: z.literal("panmictic") });
const customFields = {
  name: z.string().min(1),
  breeder: callable<BreederFactory>("(context) => ({ seed, breed })"),
  needs: z.array(z.literal("cases")).readonly().optional(),
  /** Those that the breeder reads with `columnOf`. */
  columns: z.array(inheritedColumnSchema).readonly().optional(),
  /** Set if it keeps an archive: the cells that the result, `coverage` and `qdScore` go by. */
  descriptors: descriptorsSchema.optional(),
};
const customModel = z.strictObject({ ...customFields, kind: z.literal("custom") });
const cellularModel = z.strictObject({ ...cellularFields, kind: z.literal("cellular") });

export const migrationFields = {
  /** Generations between migrations. @default 10 */
  every: wholeNumber(1, MAX_GENERATIONS).default(10),
  /** The share of a deme in each packet: rounded, and at least one unless it is 0. @default 0.1 */
  rate: probability.default(0.1),
  /** Generations that a packet is on its way, during which its receiver works on. @default 0 */
  lag: wholeNumber(0, 1000).default(0),
  /** @default sendBest() */
  send: callable<Emigration>("sendBest()").default(() => sendBest()),
  /** @default replaceWorst() */
  replace: callable<Immigration>("replaceWorst()").default(() => replaceWorst()),
  /** @default always */
  when: migrationRuleSchema.optional(),
};

/** What sets one island apart from the experiment's own settings. */
const demeOptions = z.strictObject({
  ...breedingFields,
  /** @default an even share of what the other islands leave */
  population: wholeNumber(1, MAX_POPULATION).optional(),
  /** @default panmictic() */
  model: z
    .discriminatedUnion("kind", [panmicticModel, cellularModel, customModel], {
      error: "must be panmictic(), cellular() or defineModel()",
    })
    .optional(),
});

const islandsFields = {
  /** @default 5, or as many as `demes` lists */
  count: wholeNumber(1, MAX_DEMES).optional(),
  /** @default randomTopology() */
  topology: topologySchema.default(() => randomTopology()),
  migration: z.strictObject(migrationFields).prefault({}),
  /** Settings for every island. */
  each: demeOptions.optional(),
  /** Settings for the islands one by one, over those of `each`. */
  demes: z.array(demeOptions).min(1).max(MAX_DEMES).readonly().optional(),
};

const islandsModel = z.strictObject({ ...islandsFields, kind: z.literal("islands") });

export const modelSchema = z.discriminatedUnion("kind", [panmicticModel, islandsModel, cellularModel, customModel], {
  error: "must be panmictic(), islands(), cellular() or defineModel()",
});

export type Model = z.output<typeof modelSchema>;
export type Panmictic = z.output<typeof panmicticModel>;
export type Islands = z.output<typeof islandsModel>;
export type Cellular = z.output<typeof cellularModel>;
export type CustomModel = z.output<typeof customModel>;
export type Migration = Islands["migration"];
export type DemeOptions = z.output<typeof demeOptions>;

/** One deme, in which anyone may mate with anyone. */
export function panmictic(): Panmictic {
  return { kind: "panmictic" };
}

/** Demes that evolve apart and now and then send each other migrants. */
export function islands(options: OptionsFor<typeof islandsFields> = {}): Islands {
  return { kind: "islands", ...parseOptions("islands", z.strictObject(islandsFields), options) };
}

/** One individual in each cell of a torus, mating only with its neighbours. */
export function cellular(options: OptionsFor<typeof cellularFields> = {}): Cellular {
  return { kind: "cellular", ...parseOptions("cellular", z.strictObject(cellularFields), options) };
}

/** One deme, or one island, whose generations are made by a breeder of your own. */
export function defineModel(definition: OptionsFor<typeof customFields>): CustomModel {
  return { kind: "custom", ...parseOptions("defineModel", z.strictObject(customFields), definition) };
}
