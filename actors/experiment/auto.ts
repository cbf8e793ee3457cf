// The default search: islands that differ, chosen by what the problem declares. docs/auto.md gives the reasons.
import { edgeList } from "../../core/migration/topologies.ts";
import { hasObjectives } from "../../core/objectives/objectives.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import { hasGoal, type Problem } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import type { PrimitiveSet } from "../../core/program/primitives.ts";
import { isContinuous } from "../../core/search/constant-kinds.ts";
import { SAMPLE } from "../../core/search/guide.ts";
import { guidedMutation } from "../../core/search/guided-mutation.ts";
import { restartingBreeder } from "../../core/search/restarting-breeder.ts";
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
import type { IslandDefaults } from "./demes.ts";
import { defineModel, islands, type Model } from "./models.ts";

const ISLANDS = 4;
export const GENERATIONS = { withGoal: 3000, without: 300, least: 200 };
/** Past this many cases, each program's errors on all of them cost too much to keep. */
const MOST_CASES = 10_000;

/** The last island makes the longest attempts, and the others send it their best. */
export function autoModel(problem: Problem, population = 2 * ISLANDS): Model {
  const count = Math.max(1, Math.min(ISLANDS, population >> 1));
  if (count === 1 || hasObjectives(problem)) return islands({ count });
  const edges = Array.from({ length: count - 1 }, (_, deme): [number, number] => [deme, count - 1]);
  return islands({ count, topology: edgeList({ edges }), migration: { every: 20, rate: 0.02 } });
}

const isSlow = (problem: Problem): boolean => problem.slow ?? problem.awaited ?? false;

/** How many cases a program is scored on, where that is known, and whether its subtrees have values on them. */
function casesOf(problem: Problem, seed: number): { cases: number; subtrees: boolean } {
  const subtrees = problem.varies ? undefined : problem.cases?.(new Forest(problem.primitives), seed).subtrees;
  const all = subtrees?.caseCount ?? problem.caseCount ?? 0;
  return { cases: all * (problem.sampling?.share ?? 1), subtrees: subtrees !== undefined };
}

export const autoPopulation = (problem: Problem): number => (isSlow(problem) ? 200 : 400);

/** A goal is worth a longer search. Where each program costs much, the search is shorter. */
export function autoGenerations(problem: Problem, seed: number): number {
  const cheap = hasGoal(problem) ? GENERATIONS.withGoal : GENERATIONS.without;
  const { cases } = casesOf(problem, seed);
  return Math.max(GENERATIONS.least, isSlow(problem) ? 0 : Math.round(cheap / Math.max(1, cases / 4096)));
}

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

/** The kinds of island, which repeat if there are more islands. A front of several objectives needs plain ones. */
export function autoIslands(problem: Problem, seed: number): IslandDefaults[] | undefined {
  if (hasObjectives(problem)) return undefined;
  const { cases, subtrees } = casesOf(problem, seed);
  const base = { ...autoBreeding(problem), maxSize: 2000 };
  const lexicase = adaptiveLexicase({ sampled: cases > (subtrees ? SAMPLE.whole : MOST_CASES) });
  const byCases = problem.cases ? { selection: lexicase } : {};
  const guided = { mutation: guidedMutation({ otherwise: base.mutation }) };
  const island = (options: Parameters<typeof restartingBreeder>[0], breeding: Partial<Breeding> = {}) => ({
    model: defineModel({ name: "restarts", breeder: restartingBreeder(options) }),
    breeding: { ...base, ...breeding },
  });
  const short = island({ patience: 10, nodes: 24, copies: 8, follow: false });
  if (!subtrees) {
    return [
      short,
      short,
      short,
      island({ patience: 30, nodes: 40, headroom: 1.5, copies: problem.cases ? 1 : 8 }, byCases),
    ];
  }
  return [
    short,
    island({ patience: 10, nodes: 24 }, { ...guided, ...byCases }),
    island({ patience: 10, nodes: 30, copies: 8, headroom: 1.2 }, guided),
    island({ patience: 30, nodes: 60, headroom: 1.5 }, { ...guided, ...byCases }),
  ];
}
