import type { Forest, Node } from "../program/forest.ts";
import { NodeMemo } from "../program/node-memo.ts";
import { typeOf } from "../program/typing.ts";
import type { Random } from "../random.ts";
import type { Cursor } from "./cursor.ts";

/** The positions whose subtree passes a test. Counts are remembered by node, so drawing one costs only its depth. */
export class Points {
  private readonly forest: Forest;
  private readonly test: (node: Node) => boolean;
  private readonly counts: NodeMemo;

  /** Make one when an operator is set up, not for each child. The test must depend on the subtree alone. */
  constructor(forest: Forest, test: (node: Node) => boolean) {
    this.forest = forest;
    this.test = test;
    this.counts = new NodeMemo(forest);
  }

  /** How many lie in a subtree, its root included. */
  count(node: Node): number {
    const { forest, counts } = this;
    if (Number.isNaN(counts.values[node])) {
      let count = Number(this.test(node));
      for (let slot = 0; slot < forest.arity(node); slot++) count += this.count(forest.child(node, slot));
      counts.values[node] = count;
    }
    return counts.values[node];
  }

  /** Moves the cursor to one of the program's, drawn uniformly. False if it has none. */
  draw(random: Random, cursor: Cursor, root: Node): boolean {
    const count = this.count(root);
    if (count > 0) this.descend(cursor.toRoot(root), random.int(count));
    return count > 0;
  }

  /** Moves the cursor down to the one that has `rank` others before it in its subtree, in prefix order. */
  descend(cursor: Cursor, rank: number): Cursor {
    const { forest } = this;
    for (let ahead = rank; ; ) {
      if (this.test(cursor.node) && ahead-- === 0) return cursor;
      let slot = 0;
      while (ahead >= this.count(forest.child(cursor.node, slot)))
        ahead -= this.count(forest.child(cursor.node, slot++));
      cursor.toChild(slot);
    }
  }
}

/** Points that operators share by name. Their counts last as long as the forest, however often a command sets an operator up. */
export function sharedPoints(forest: Forest, name: string, test: (node: Node) => boolean): Points {
  return forest.cached(`points: ${name}`, () => new Points(forest, test));
}

/** For each type, the points that have it and pass the test. Operators share them by name. */
export function pointsByType(forest: Forest, name: string, test: (node: Node) => boolean): (node: Node) => Points {
  const byType = forest.cached(`points by type: ${name}`, (): Points[] => []);
  return (like) => {
    const type = typeOf(forest, like);
    byType[type] ??= new Points(forest, (node) => typeOf(forest, node) === type && test(node));
    return byType[type];
  };
}

/**
 * Koza's choice of a point, among those of `root` that have the type of `like`. It moves the cursor there,
 * or gives false if there is none.
 */
export function matchingPoint(
  forest: Forest,
  functionBias: number,
): (random: Random, cursor: Cursor, root: Node, like: Node) => boolean {
  if (!forest.primitives.types.strong) {
    return (random, cursor, root) => {
      cursor.toRandomPoint(random, root, functionBias);
      return true;
    };
  }
  const functionsLike = pointsByType(forest, "functions", (node) => forest.arity(node) > 0);
  const terminalsLike = pointsByType(forest, "terminals", (node) => forest.arity(node) === 0);
  return (random, cursor, root, like) => {
    const functions = functionsLike(like);
    const terminals = terminalsLike(like);
    const takesFunction = terminals.count(root) === 0 || (functions.count(root) > 0 && random.chance(functionBias));
    return (takesFunction ? functions : terminals).draw(random, cursor, root);
  };
}
