import { type Awaitable, andThen, orElse } from "../../core/awaitable.ts";
import { InputError } from "../../core/input-error.ts";
import { oriented } from "../../core/problem.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import { type PackedIndividuals, pack, unpack, unpackPrograms } from "../../core/program/pack.ts";
import { Random } from "../../core/random.ts";
import { scoreAfresh } from "../../core/scorer.ts";
import { foundingTree } from "../../core/variation/random-trees.ts";
import type { Plan } from "../experiment/plan.ts";
import type { PackedBest } from "../protocol.ts";
import type { Progress } from "./run-state.ts";

/** Few, as fitness may be expensive: more than the least only while some primitive is in none of them. */
const PROBES = { least: 6, most: 16, deepest: 4 };
/** Of a checkpoint's individuals, besides its bests. */
const SAMPLED = 4;
const QUOTED_CHARACTERS = 120;

const OTHER_INPUTS = "a file that it reads or a package that it imports may differ, or it draws from Math.random";
const IMPURE =
  "Fitness must depend only on the program and the seed. Look for a function that changes its arguments or a case " +
  "(as reverse and sort do), data that changes during the run, and a use of Math.random or the clock";

/** A host has another problem than the run. */
export class ProblemMismatch extends InputError {}

/** Small random programs with their fitness, by which two copies of a problem are compared. */
export function probesOf({ problem, seed, demes }: Plan): Awaitable<PackedIndividuals> {
  const forest = new Forest(problem.primitives);
  const random = new Random({ seed, purpose: "probes" });
  const unused = new Set(problem.primitives.all.keys());
  const roots = new Set<Node>();
  for (let draw = 0; draw < PROBES.most && (roots.size < PROBES.least || unused.size > 0); draw++) {
    const built = forest.count;
    roots.add(foundingTree(forest, random, [2, PROBES.deepest], demes[0].breeding));
    for (let node = built; node < forest.count; node++) unused.delete(forest.symbol(node));
  }
  const programs = pack(forest, [...roots]);
  // A problem that throws is left to fail in the deme that meets the fault, which says more.
  return orElse(
    () =>
      andThen(
        scoreAfresh(problem, seed, (fresh) => unpack(fresh, programs)),
        ({ fitness }) => ({ programs, fitness }),
      ),
    () => ({ programs: pack(forest, []), fitness: new Float64Array(0) }),
  );
}

/** Programs from several buffers in one, each once. */
export function together({ problem }: Plan, groups: readonly (PackedIndividuals | PackedBest)[]): PackedIndividuals {
  const forest = new Forest(problem.primitives);
  const fitness = new Map<Node, number>();
  for (const group of groups) {
    if ("program" in group) fitness.set(unpack(forest, group.program)[0], group.fitness);
    else for (const [place, root] of unpack(forest, group.programs).entries()) fitness.set(root, group.fitness[place]);
  }
  return { programs: pack(forest, [...fitness.keys()]), fitness: Float64Array.from(fitness.values()) };
}

interface Disagreement {
  readonly program: string;
  readonly expected: number;
  readonly found: number;
}

function disagreement(
  { problem }: Plan,
  { programs, fitness }: PackedIndividuals,
  found: Float64Array,
): Disagreement | undefined {
  const place = fitness.findIndex((value, index) => value !== found[index]);
  if (place < 0) return undefined;
  const text = String(unpackPrograms(problem.primitives, programs)[place]);
  return {
    program: text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text,
    expected: oriented(problem, fitness[place]),
    found: oriented(problem, found[place]),
  };
}

function rescore(plan: Plan, individuals: PackedIndividuals, refuse: (found: Disagreement) => string): Awaitable<void> {
  const scored = scoreAfresh(plan.problem, plan.seed, (forest) => unpack(forest, individuals.programs));
  return andThen(scored, ({ fitness }) => {
    const differing = disagreement(plan, individuals, fitness);
    if (differing) throw new InputError(refuse(differing));
  });
}

/** @param host Where the programs were scored, if not here. */
export function confirmBests(plan: Plan, bests: readonly PackedBest[], host?: string): Awaitable<void> {
  return rescore(plan, together(plan, bests), ({ program, expected, found }) => {
    const fault = `${host ?? "the run"} gave ${program} the fitness ${expected}, but scored afresh it has ${found}`;
    return `${fault}. ${IMPURE}${host ? `. Or the problem differs there: ${OTHER_INPUTS}` : ""}`;
  });
}

export function checkHost(plan: Plan, host: string, probes: PackedIndividuals, fitness: Float64Array): void {
  const differing = disagreement(plan, probes, fitness);
  if (!differing) return;
  const { program, expected, found } = differing;
  throw new ProblemMismatch(
    `the problem differs on ${host}, where ${program} scores ${found}, not ${expected}: ${OTHER_INPUTS}`,
  );
}

export function checkResumed(plan: Plan, { snapshot: { state, shards }, probes }: Progress): Awaitable<void> {
  const { programs, fitness } = shards[0].individuals;
  const forest = new Forest(plan.problem.primitives);
  const roots = unpack(forest, programs);
  const sample = Array.from({ length: SAMPLED }, (_, index) => Math.floor((index * roots.length) / SAMPLED)).map(
    (place) => ({
      program: pack(forest, [roots[place]]),
      fitness: fitness[place],
    }),
  );
  return rescore(
    plan,
    together(plan, [state.best, ...state.front, ...sample, ...(probes ? [probes] : [])]),
    ({ program, expected, found }) =>
      `the problem has changed since the checkpoint, as ${program} now scores ${found}, not ${expected}: ${OTHER_INPUTS}`,
  );
}
