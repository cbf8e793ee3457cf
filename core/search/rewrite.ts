import type { Subtrees } from "../evaluation/subtrees.ts";
import type { Forest, Node } from "../program/forest.ts";
import { Random } from "../random.ts";
import { firstSample } from "./sampled-cases.ts";
import { type GenerationSemantics, Semantics } from "./semantics.ts";
import { Grafter } from "./subtrees/graft.ts";

/** The walk ends after this many grafts for each node without a smaller program, or after the most in all. */
const GRAFTS = { perNode: 20, most: 5000 };
/** How many nodes it may stray above the smallest program so far. */
const SLACK = 6;
/** The library is that of a search this many generations old. */
const LIBRARY_AGE = 3;
/** Larger than a search's, as the walk gets no counterexamples. */
const SAMPLE_SIZE = 384;
/** Smaller programs are left to plain replacements. */
const WORTH_REWRITING = 16;

/**
 * Walks by grafts among programs that give the same outputs on a sample, and offers each that is the smallest yet.
 * It is told whether the offer was taken.
 */
export function* smallerEquals(forest: Forest, subtrees: Subtrees, start: Node): Generator<Node, void, boolean> {
  const random = new Random({ seed: 0, purpose: "shrinking" });
  const semantics = Semantics.of(forest);
  const places = firstSample(subtrees.caseCount, random, SAMPLE_SIZE);
  if (forest.size(start) < WORTH_REWRITING || !semantics.follow(subtrees, places, LIBRARY_AGE)) return;
  let [best, current] = [start, start];
  for (let grafts = 0, idle = 0; grafts < GRAFTS.most && idle < GRAFTS.perNode * forest.size(best); grafts++, idle++) {
    const maxSize = forest.size(best) + SLACK;
    if (!semantics.generation) semantics.begin(Int32Array.of(start, best, current), maxSize);
    const { known, traits } = semantics.generation as GenerationSemantics;
    const wanted = known.sample.of(start);
    if (!traits || !wanted) return;
    const grafted = new Grafter(known, traits, random, maxSize).best(current);
    if (grafted === undefined || known.sample.of(grafted)?.key !== wanted.key) continue;
    const child = known.simplify(grafted);
    if (child === current || forest.size(child) > maxSize) continue;
    if (forest.size(child) > forest.size(current) && random.chance(0.5)) continue;
    current = child;
    if (forest.size(child) < forest.size(best)) {
      if (yield child) [best, idle] = [child, 0];
      current = best;
    }
    semantics.generation = undefined;
  }
}
