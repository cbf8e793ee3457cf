import { definePart } from "../../parts/part.ts";
import { typeOf } from "../../program/typing.ts";
import { Cursor } from "../cursor.ts";
import { grownTree } from "../random-trees.ts";
import { grafter, type Mutation } from "../variation.ts";

/** Puts a new function around a subtree, whose other arguments are new and small. It undoes a hoist. */
export const wrapMutation = definePart({
  role: "mutation",
  name: "wrapMutation",
  description: "Puts a new function around a subtree",
  create: (): Mutation => (forest, limits) => {
    const { types } = forest.primitives;
    const wrappers = types
      .within(Number.POSITIVE_INFINITY)
      .functions.map((symbols, type) => symbols.filter((symbol) => types.parameters[symbol].includes(type)));
    const point = new Cursor(forest);
    const graft = grafter(forest, limits);
    return (random, parent) => {
      const { node } = point.toRandomPoint(random, parent, 0.5);
      const type = typeOf(forest, node);
      if (wrappers[type].length === 0) return parent;
      const symbol = random.pick(wrappers[type]);
      const parameters = types.parameters[symbol];
      let kept = random.int(parameters.length);
      while (parameters[kept] !== type) kept = random.int(parameters.length);
      const children = parameters.map((parameter, slot) =>
        slot === kept ? node : grownTree(forest, random, 2, parameter),
      );
      return graft(parent, point, forest.add(symbol, children));
    };
  },
});
