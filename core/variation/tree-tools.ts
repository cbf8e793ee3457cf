import { z } from "zod";
import { parseOptions } from "../parts/options.ts";
import type { Forest } from "../program/forest.ts";
import { HARD_LIMITS } from "../program/limits.ts";
import type { Program } from "../program/program.ts";
import { type Label, ProgramCache } from "../program/program-cache.ts";
import { typeOf } from "../program/typing.ts";
import type { Random } from "../random.ts";
import { Cursor } from "./cursor.ts";
import { checkGrowth, grownDepth, grownTree } from "./random-trees.ts";
import { grafter } from "./variation.ts";

/** A position in a program. */
export interface Point {
  readonly subtree: Program;
  /** Whether another subtree has the type of this one. */
  readonly accepts: (subtree: Program) => boolean;
  /** The program with another subtree here. */
  readonly replace: (subtree: Program) => Program;
  /** A random subtree of this one's type, made by GROW to `depth`. */
  readonly grow: (depth: number) => Program;
}

/** What an operator on `Program`s works with. */
export interface TreeTools {
  /** The only source of chance that keeps one result for one seed. */
  readonly random: Random;
  /** Draws a position uniformly. With a test, it draws among those whose subtree passes, and there may be none. */
  readonly pick: {
    (program: Program): Point;
    (program: Program, test: (subtree: Program) => boolean): Point | undefined;
  };
  /** The primitive of that name over these children or, for a number or `{ name, constant }`, a constant. */
  readonly build: (label: Label, ...children: Program[]) => Program;
}

const growth = z.object({ depth: grownDepth });

/** Set up once for a forest. It gives the tools for one use of an operator. */
export function treeTools(forest: Forest): (random: Random) => TreeTools {
  const cache = ProgramCache.of(forest);
  const cursor = new Cursor(forest);
  const graft = grafter(forest, HARD_LIMITS);
  const checkedDepths = new Set<number>();
  const typeOfProgram = (program: Program): number => typeOf(forest, cache.nodeOf(program));

  /** A position is kept as its rank in prefix order, which outlasts the forest's numbering. */
  function moveTo(program: Program, rank: number): Cursor {
    cursor.toRoot(cache.nodeOf(program));
    for (let ahead = rank; ahead > 0; ) {
      ahead--;
      let slot = 0;
      while (ahead >= forest.size(forest.child(cursor.node, slot)))
        ahead -= forest.size(forest.child(cursor.node, slot++));
      cursor.toChild(slot);
    }
    return cursor;
  }

  function pointAt(program: Program, rank: number, random: Random): Point {
    const { node } = moveTo(program, rank);
    const type = typeOf(forest, node);
    return {
      subtree: cache.programAt(node),
      accepts: (subtree) => typeOfProgram(subtree) === type,
      replace(subtree) {
        const fitted = cache.inBranch(cache.nodeOf(subtree), forest.primitives.branchOf(type));
        return cache.programAt(graft(cache.nodeOf(program), moveTo(program, rank), fitted));
      },
      grow(depth) {
        if (!checkedDepths.has(depth))
          checkGrowth("grow", forest.primitives.types, parseOptions("grow", growth, { depth }).depth);
        checkedDepths.add(depth);
        return cache.programAt(grownTree(forest, random, depth, type));
      },
    };
  }

  const build: TreeTools["build"] = (label, ...children) => cache.programAt(cache.add(label, children));

  return (random) => {
    function pick(program: Program, test?: (subtree: Program) => boolean): Point | undefined {
      // The root of several trees is no position.
      const { tuple } = forest.primitives;
      const first = tuple >= 0 && forest.symbol(cache.nodeOf(program)) === tuple ? 1 : 0;
      if (!test) return pointAt(program, first + random.int(program.size - first), random);
      const ranks = ranksPassing(program, test, 0, []);
      if (ranks[0] < first) ranks.shift();
      return ranks.length > 0 ? pointAt(program, random.pick(ranks), random) : undefined;
    }
    return { random, pick: pick as TreeTools["pick"], build };
  };
}

function ranksPassing(subtree: Program, test: (subtree: Program) => boolean, rank: number, found: number[]): number[] {
  if (test(subtree)) found.push(rank);
  const { children } = subtree;
  for (let slot = 0, next = rank + 1; slot < children.length; next += children[slot++].size)
    ranksPassing(children[slot], test, next, found);
  return found;
}
