// The default search: islands that differ, chosen by what the problem declares. docs/auto.md gives the reasons.
import { edgeList } from "../../core/migration/topologies.ts";
import { hasObjectives } from "../../core/objectives/objectives.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import { hasGoal, type Problem, subtreesOf } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import type { PrimitiveSet } from "../../core/program/primitives.ts";
import { isContinuous } from "../../core/search/constant-kinds.ts";
import { guidedMutation } from "../../core/search/guided-mutation.ts";
import { restartingBreeder } from "../../core/search/restarting-breeder.ts";
import { SAMPLE } from "../../core/search/sampled-cases.ts";
import { adaptiveLexicase } from "../../core/selection/lexicase/lexicase.ts";
import { tournament } from "../../core/selection/tournament.ts";
import { subtreeCrossover } from "../../core/variation/crossovers/subtree.ts";
import { mixedMutation } from "../../core/variation/mixes.ts";
import { constantMutation } from "../../core/variation/mutations/constant.ts";
import { pointMutation } from "../../core/variation/mutations/point.ts";
import { hoistMutation } from "../../core/variation/mutations/pruning.ts";
import { subtreeMutation } from "../../core/variation/mutations/subtree.ts";
import { wrapMutation } from "../../core/variation/mutations/wrap.ts";
import type { Mutation } from "../../core/variation/variation.ts";
import type { BreedingOptions } from "./breeding-options.ts";
import type { DemeDefaults, IslandDefaults } from "./demes.ts";
import { defineModel, islands, type Model } from "./models.ts";

const POPULATION = { slow: 200, ownModel: 500 };
const SMALLEST_ISLAND = 20;
const GENERATIONS = { withGoal: 3000, without: 300, least: 200 };
/** Past this many cases, each program's errors on all of them cost too much to keep. */
const MOST_CASES = 10_000;

/** What a preset supplies for one problem. */
export interface Settings extends DemeDefaults {
  readonly model: Model;
  readonly generations: number;
}

/** The experiment's own settings that the others must make room for. */
export type Asked = Pick<BreedingOptions, "elite" | "initialPrograms"> & {
  readonly model?: Model;
  readonly population?: number;
};

const isSlow = (problem: Problem): boolean => problem.slow ?? problem.awaited ?? false;

function blindMutation({ all }: PrimitiveSet): Mutation {
  const kinds = all.filter(({ draw }) => draw);
  const tunable = kinds.length > 0 && kinds.every(isContinuous);
  return mixedMutation([
    { operator: subtreeMutation({ depth: 3, functionBias: 0.5 }), weight: 3 },
    { operator: pointMutation(), weight: 2 },
    { operator: hoistMutation(), weight: 1 },
    { operator: wrapMutation(), weight: 2 },
    ...(tunable ? [0.03, 0.3].map((spread) => ({ operator: constantMutation({ spread }), weight: 1.5 })) : []),
  ]);
}

/** For a deme or a grid that the user asks for, and what the islands start from. */
export function autoBreeding(problem?: Problem): Breeding {
  return {
    initialDepth: [2, 4],
    initialPrograms: [],
    maxDepth: 40,
    maxSize: 200,
    selection: tournament({ size: 3 }),
    crossover: subtreeCrossover({ functionBias: 0.7 }),
    mutation: problem ? blindMutation(problem.primitives) : subtreeMutation(),
    crossoverRate: 0.4,
    mutationRate: 0.6,
    elite: 1,
  };
}

/** A kind of island, with its individuals when the population is left to the preset. */
type Island = IslandDefaults & { readonly size: number };

/** The last makes the longest attempts, and is the one whose programs can grow to any size. */
function islandsFor(problem: Problem, cases: number, hasSubtrees: boolean): Island[] {
  const base = { ...autoBreeding(problem), maxSize: 2000 };
  const sampled = cases > (hasSubtrees ? SAMPLE.whole : MOST_CASES);
  const lexicase = problem.cases ? { selection: adaptiveLexicase({ sampled }) } : {};
  const guided = { mutation: guidedMutation({ otherwise: base.mutation }) };
  const island = (size: number, options: Parameters<typeof restartingBreeder>[0], breeding?: Partial<Breeding>) => ({
    size,
    model: defineModel({ name: "restarts", breeder: restartingBreeder(options) }),
    breeding: { ...base, ...breeding },
  });
  const blind = { patience: 10, nodes: 22, copies: 8, follow: false };
  const long = { patience: 30, nodes: 40, headroom: 1.35 };
  if (hasSubtrees) {
    return [
      island(40, blind),
      island(50, { patience: 10, nodes: 24 }, { ...guided, ...lexicase }),
      island(30, { patience: 10, nodes: 30, copies: 4, headroom: 1.2 }, guided),
      island(100, long, { ...guided, ...lexicase }),
    ];
  }
  return [
    island(200, { ...blind, growth: 0 }),
    island(200, { ...blind, growth: 0.2 }),
    island(200, blind),
    island(100, { ...long, copies: problem.cases ? 1 : 4 }, lexicase),
  ];
}

const totalOf = (kinds: readonly Island[]): number => kinds.reduce((sum, { size }) => sum + size, 0);

/** The others send their best to the last island. The split is even if one would otherwise have fewer than `least`. */
function modelOf(kinds: readonly Island[], population: number, least: number): Model {
  const last = kinds.length - 1;
  if (last === 0) return islands({ count: 1 });
  const shares = kinds.map(({ size }) => Math.floor((population * size) / totalOf(kinds)));
  const even = shares.some((share) => share < least);
  return islands({
    demes: shares.map((share, deme) => (even || deme === last ? {} : { population: share })),
    topology: edgeList({ edges: shares.slice(1).map((_, deme) => [deme, last]) }),
    migration: { every: 20, rate: 0.02 },
  });
}

/** A goal is worth a longer search. Where each program costs much, the search is shorter. */
function generationsFor(problem: Problem, cases: number): number {
  const usual = hasGoal(problem) ? GENERATIONS.withGoal : GENERATIONS.without;
  return Math.max(GENERATIONS.least, isSlow(problem) ? 0 : Math.round(usual / Math.max(1, cases / 4096)));
}

export function autoSettings(problem: Problem, seed: number, asked: Asked): Settings {
  const subtrees = subtreesOf(problem, new Forest(problem.primitives), seed);
  const cases = (subtrees?.caseCount ?? problem.caseCount ?? 0) * (problem.sampling?.share ?? 1);
  const kinds = islandsFor(problem, cases, subtrees !== undefined);
  const least = Math.max(asked.initialPrograms?.length ?? 0, 2 * (asked.elite ?? 0), SMALLEST_ISLAND);
  const usual = isSlow(problem) ? POPULATION.slow : asked.model ? POPULATION.ownModel : totalOf(kinds);
  const population = asked.population ?? Math.max(usual, kinds.length * least);
  const shared = { generations: generationsFor(problem, cases), breeding: autoBreeding(problem), population };
  const count = Math.max(1, Math.min(kinds.length, population >> 1));
  // A front of several objectives is spread over plain islands.
  if (hasObjectives(problem)) return { ...shared, model: islands({ count }) };
  return { ...shared, model: modelOf(kinds.slice(-count), population, least), islands: kinds };
}
