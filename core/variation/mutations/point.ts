import { definePart } from "../../parts/part.ts";
import type { PrimitiveSet } from "../../program/primitives.ts";
import { Cursor } from "../cursor.ts";
import { sharedPoints } from "../points.ts";
import type { Mutation } from "../variation.ts";

/** For each symbol, those that take and return the same types, itself included. A constant has no other kind as kin. */
function kinOf({ all, types }: PrimitiveSet): number[][] {
  const bySignature = new Map<string, number[]>();
  const alike = types.parameters.map((parameters, symbol) => {
    const signature = `${parameters} to ${types.results[symbol]}`;
    const kin = bySignature.get(signature) ?? [];
    kin.push(symbol);
    bySignature.set(signature, kin);
    return kin;
  });
  return alike.map((kin, symbol) =>
    all[symbol].draw ? kin.filter((other) => other === symbol || !all[other].draw) : kin,
  );
}

/** Replaces one node with another primitive of the same signature, or a constant with a new one of its kind. The shape stays. */
export const pointMutation = definePart({
  role: "mutation",
  name: "pointMutation",
  description: "Replaces one node and keeps the shape",
  create: (): Mutation => (forest) => {
    const { all } = forest.primitives;
    const kin = kinOf(forest.primitives);
    const changeable = sharedPoints(
      forest,
      "changeable",
      (node) => kin[forest.symbol(node)].length > 1 || forest.isConstant(node),
    );
    const point = new Cursor(forest);
    return (random, parent) => {
      if (!changeable.draw(random, point, parent)) return parent;
      const old = forest.symbol(point.node);
      let symbol = random.pick(kin[old]);
      while (symbol === old && !all[old].draw) symbol = random.pick(kin[old]);
      const { arity, draw } = all[symbol];
      const children = Array.from({ length: arity }, (_, slot) => forest.child(point.node, slot));
      return point.graft(draw ? forest.addConstant(draw(random), 0, symbol) : forest.add(symbol, children));
    };
  },
});
