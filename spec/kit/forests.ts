import { tagged } from "../../core/population/tags.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import type { PrimitiveSet } from "../../core/program/primitives.ts";
import { Program } from "../../core/program/program.ts";
import { Random } from "../../core/random.ts";
import { grownTree } from "../../core/variation/random-trees.ts";

/** Adds a program to a forest. In a tagged one, its nodes get the tags of that founder of generation 0. */
export function added(forest: Forest, program: Program, founder = 0): Node {
  const root = program.addTo(forest);
  return forest.tagged ? tagged(forest, root, founder) : root;
}

/** Each program is a founder of its own, so in a tagged forest equal programs are different nodes. */
export function addedApart(forest: Forest, programs: readonly Program[]): Int32Array {
  return Int32Array.from(programs, (program, founder) => added(forest, program, founder));
}

export function textOf(forest: Forest, root: Node): string {
  return String(Program.detach(forest, [root])[0]);
}

/** A part that has been set up on a forest. */
export interface Fixture<Ready> {
  readonly forest: Forest;
  readonly ready: Ready;
}

export const ELSEWHERE = "in a forest with tags, other node numbers and a past";

export function freshFixture<Ready>(primitives: PrimitiveSet, setUp: (forest: Forest) => Ready): Fixture<Ready> {
  const forest = new Forest(primitives);
  return { forest, ready: setUp(forest) };
}

/**
 * What a part meets late in a run: it has worked on other programs, the forest has been compacted since,
 * and nodes have tags. None of that may show in a result.
 */
export function usedFixture<Ready>(
  primitives: PrimitiveSet,
  setUp: (forest: Forest) => Ready,
  exercise: (ready: Ready, roots: Int32Array) => unknown = () => {},
): Fixture<Ready> {
  const forest = new Forest(primitives, true);
  const ready = setUp(forest);
  const random = new Random({ seed: 0, purpose: "clutter" });
  const roots = Int32Array.from(new Set([4, 3, 3, 2].map((depth) => grownTree(forest, random, depth))));
  exercise(ready, roots.slice());
  forest.compact([roots.slice(-1)]);
  return { forest, ready };
}
