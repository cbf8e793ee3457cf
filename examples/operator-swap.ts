// A mutation of your own, and its property tests. They use node:test here, and work the same under vitest.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Cursor, koza1, type Mutation, Points, type Program, typeOf } from "skerry";
import { checkMutation, mutated, programs, seeds } from "skerry/testing";

/** Swaps the arguments of one binary function. */
const swapMutation: Mutation = (forest) => {
  const swappable = new Points(
    forest,
    (node) =>
      forest.arity(node) === 2 && typeOf(forest, forest.child(node, 0)) === typeOf(forest, forest.child(node, 1)),
  );
  const point = new Cursor(forest);
  return (random, parent) => {
    if (!swappable.draw(random, point, parent)) return parent;
    const { node } = point;
    return point.graft(forest.add(forest.symbol(node), [forest.child(node, 1), forest.child(node, 0)]));
  };
};

// Take out the comparison of types, and this fails with a program of a few nodes.
test("swapping obeys the laws of a mutation", () => checkMutation(swapMutation, { seed: 1 }));

const namesIn = ({ name, children }: Program): string[] => [name, ...children.flatMap(namesIn)].sort();

test("swapping neither adds nor loses a node", () => {
  const { primitives } = koza1();
  fc.assert(
    fc.property(programs(primitives), seeds, (parent, seed) => {
      assert.deepEqual(namesIn(mutated(swapMutation, primitives, parent, seed)), namesIn(parent));
    }),
    { seed: 1 },
  );
});
