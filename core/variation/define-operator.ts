import { InputError } from "../input-error.ts";
import { callable, parseOptions } from "../parts/options.ts";
import type { Forest, Node } from "../program/forest.ts";
import { admissible, type Limits } from "../program/limits.ts";
import { Program } from "../program/program.ts";
import { ProgramCache } from "../program/program-cache.ts";
import { type TreeTools, treeTools } from "./tree-tools.ts";
import type { Crossover, Mutation } from "./variation.ts";

/** Undefined stands for the parent. */
type Child = Program | undefined;

/** A mutation that works on immutable `Program`s. The parent takes the place of a child past the limits or ill typed. */
export function defineMutation(mutate: (parent: Program, tools: TreeTools) => Child): Mutation {
  parseOptions("defineMutation", callable("(parent, { pick }) => pick(parent).subtree"), mutate);
  return (forest, limits) => {
    const cache = ProgramCache.of(forest);
    const tools = treeTools(forest);
    const admit = admitter("defineMutation", forest, limits);
    return (random, parent) => admit(mutate(cache.programAt(parent), tools(random)), parent);
  };
}

/** The same for a crossover. The first child stands in for `left`, and the second for `right`. */
export function defineCrossover(
  cross: (left: Program, right: Program, tools: TreeTools) => readonly [Child, Child] | undefined,
): Crossover {
  parseOptions("defineCrossover", callable("(left, right) => [right, left]"), cross);
  return (forest, limits) => {
    const cache = ProgramCache.of(forest);
    const tools = treeTools(forest);
    const admit = admitter("defineCrossover", forest, limits);
    return (random, left, right) => {
      const children = cross(cache.programAt(left), cache.programAt(right), tools(random));
      if (children === undefined) return [left, right];
      if (children?.length !== 2) throw new InputError("defineCrossover: its function must give two children");
      return [admit(children[0], left), admit(children[1], right)];
    };
  };
}

function admitter(call: string, forest: Forest, limits: Limits): (child: Child, parent: Node) => Node {
  const cache = ProgramCache.of(forest);
  return (child, parent) => {
    if (child === undefined) return parent;
    if (!(child instanceof Program))
      throw new InputError(`${call}: a child must be a Program, such as a point's replace() gives`);
    const node = cache.nodeOf(child);
    return admissible(forest, node, limits) ? node : parent;
  };
}
