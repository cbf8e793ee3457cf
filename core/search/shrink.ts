import { z } from "zod";
import { evaluationsOf } from "../evaluation/evaluation.ts";
import type { Subtrees } from "../evaluation/subtrees.ts";
import { parseOptions, wholeNumber } from "../parts/options.ts";
import { oriented, type Problem, subtreesOf } from "../problem.ts";
import { Forest, type Node } from "../program/forest.ts";
import { admissible } from "../program/limits.ts";
import { addProgram, Program } from "../program/program.ts";
import { typeOf } from "../program/typing.ts";
import { Cursor } from "../variation/cursor.ts";
import { smallerEquals } from "./rewrite.ts";

/** A program with its fitness as the engine has it, where lower is better. */
export interface Candidate {
  readonly root: Node;
  readonly fitness: number;
}

export interface Shrinking {
  readonly forest: Forest;
  readonly subtrees?: Subtrees;
  /** The most programs that may be scored. */
  readonly evaluations: number;
  /** Gives undefined to end the search. */
  score(roots: Int32Array): Promise<readonly number[] | undefined>;
}

const BATCH = 8;

/** The subtrees that may take the place of one, for each pass in turn. The later passes cost more. */
type Pass = (forest: Forest, subtree: Node, root: Node) => Iterable<Node>;

/** Each once, the nearest first. */
function partsOf(forest: Forest, root: Node): Node[] {
  const found = new Set([root]);
  for (const node of found) for (let slot = 0; slot < forest.arity(node); slot++) found.add(forest.child(node, slot));
  return [...found];
}

function terminalsOf(forest: Forest): Node[] {
  const { terminals, drawn } = forest.primitives;
  return terminals.filter((symbol) => !drawn[symbol]).map((symbol) => forest.add(symbol));
}

const bySize = (forest: Forest, nodes: Node[]): Node[] => nodes.sort((a, b) => forest.size(a) - forest.size(b));

/** The subtree's function of other arguments, or another function of two of its parts. */
function* regrouped(forest: Forest, subtree: Node): Iterable<Node> {
  const { types } = forest.primitives;
  const parts = partsOf(forest, subtree).slice(1, 9);
  for (const symbol of types.within(Number.POSITIVE_INFINITY).functions[typeOf(forest, subtree)]) {
    const [first, second] = types.parameters[symbol].map((type) =>
      parts.filter((part) => typeOf(forest, part) === type),
    );
    if (types.parameters[symbol].length > 2) continue;
    for (const a of first) for (const b of second ?? [a]) yield forest.add(symbol, [a, b]);
  }
}

const PASSES: readonly Pass[] = [
  (forest, subtree) => partsOf(forest, subtree).slice(1, 1 + forest.arity(subtree)),
  (forest, subtree) => bySize(forest, [...partsOf(forest, subtree).slice(1, 25), ...terminalsOf(forest).slice(0, 24)]),
  (forest, _, root) => bySize(forest, partsOf(forest, root)).slice(0, 40),
  regrouped,
];

/** Replaces subtrees by smaller ones for as long as the fitness is no worse. */
export async function shrinkWith(
  { forest, subtrees, evaluations, score }: Shrinking,
  start: Candidate,
): Promise<Candidate> {
  const cursor = new Cursor(forest);
  const limits = { maxDepth: forest.depth(start.root), maxSize: forest.size(start.root) };
  const tried = new Set<Node>();
  let best = start;
  let left = evaluations;

  /** Tries to shrink the subtree at one place in prefix order. */
  async function shrinkAt(place: number, pass: Pass): Promise<boolean> {
    cursor.toRoot(best.root);
    for (let ahead = place; ahead-- > 0; ) {
      let slot = 0;
      while (ahead >= forest.size(forest.child(cursor.node, slot)))
        ahead -= forest.size(forest.child(cursor.node, slot++));
      cursor.toChild(slot);
    }
    const { node } = cursor;
    const fits = (other: Node): boolean =>
      forest.size(other) < forest.size(node) && typeOf(forest, other) === typeOf(forest, node);
    const programs =
      forest.arity(node) === 0
        ? []
        : [...pass(forest, node, best.root)].filter(fits).map((other) => cursor.graft(other));
    return tryAll(programs);
  }

  /** Whether one of the programs became the best. */
  async function tryAll(programs: readonly Node[]): Promise<boolean> {
    const waiting = [...new Set(programs)].filter((root) => !tried.has(root) && admissible(forest, root, limits));
    while (waiting.length > 0 && left > 0) {
      const roots = Int32Array.from(waiting.splice(0, Math.min(BATCH, left)));
      const scores = await score(roots);
      left = scores ? left - roots.length : 0;
      const before = best;
      for (const [index, fitness] of scores?.entries() ?? []) {
        tried.add(roots[index]);
        if (fitness <= best.fitness && forest.size(roots[index]) < forest.size(best.root))
          best = { root: roots[index], fitness };
      }
      if (best !== before) return true;
    }
    return false;
  }

  async function replace(passes: readonly Pass[]): Promise<void> {
    for (let pass = 0; pass < passes.length && left > 0; ) {
      const before = best;
      for (let place = 0; place < forest.size(best.root) && left > 0; )
        if (!(await shrinkAt(place, passes[pass]))) place++;
      pass = best === before ? pass + 1 : 0;
    }
  }

  if (subtrees) {
    await replace(PASSES.slice(0, 1));
    const offers = smallerEquals(forest, subtrees, best.root);
    for (let offer: IteratorResult<Node> | undefined; left > 0 && !offer?.done; )
      offer = offers.next(offer !== undefined && (await tryAll([offer.value])));
  }
  // The later passes seldom find what the walk has not.
  await replace(subtrees ? PASSES.slice(0, 2) : PASSES);
  return best;
}

const shrinkOptions = z.strictObject({
  /** The most programs that are scored, besides the one given. */
  evaluations: wholeNumber(0, 1_000_000_000).default(5000),
  /** Matters only to a problem that draws its cases from the run's seed. */
  seed: wholeNumber(0, Number.MAX_SAFE_INTEGER).default(0),
});

/** A program that is no larger and no less fit, with its fitness. It works on any problem, awaited ones too. */
export async function shrink(
  problem: Problem,
  program: Program | string,
  options: z.input<typeof shrinkOptions> = {},
): Promise<{ program: Program; fitness: number }> {
  const { evaluations, seed } = parseOptions("shrink", shrinkOptions, options);
  const forest = new Forest(problem.primitives);
  const evaluate = problem.evaluator(forest, seed);
  const score = async (roots: Int32Array): Promise<number[]> =>
    (await evaluationsOf(problem, evaluate, { roots })).map(({ fitness }) => fitness);
  const given = addProgram(forest, program);
  const [start] = await score(Int32Array.of(given));
  const { root, fitness } = await shrinkWith(
    { forest, subtrees: subtreesOf(problem, forest, seed), evaluations, score },
    { root: given, fitness: start },
  );
  return { program: Program.detach(forest, [root])[0], fitness: oriented(problem, fitness) };
}
