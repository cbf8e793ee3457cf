import { z } from "zod";
import { numberBetween } from "../../parts/options.ts";
import { definePart } from "../../parts/part.ts";
import type { Random } from "../../random.ts";
import { Cursor } from "../cursor.ts";
import { Points } from "../points.ts";
import type { Mutation } from "../variation.ts";

/** Nearly standard normal. Unlike a transform through `Math.log` and `Math.cos`, it is the same on every engine. */
function bellCurve(random: Random): number {
  let sum = -6;
  for (let term = 0; term < 12; term++) sum += random.float();
  return sum;
}

function nudged(value: number, spread: number, random: Random): number {
  const moved = value + spread * bellCurve(random) * (Math.abs(value) || 1);
  return Number.isFinite(moved) ? moved : value;
}

/** Changes one of a program's constants. A program that has none stays as it is. */
export const constantMutation = definePart({
  role: "mutation",
  name: "constantMutation",
  description: "Changes one constant",
  schema: z.strictObject({
    /** Adds noise whose deviation is this share of the constant's size (of 1, for 0). @default draws a new constant */
    spread: numberBetween(0, 1000).optional(),
  }),
  create:
    ({ spread }): Mutation =>
    (forest) => {
      const { all, constant } = forest.primitives;
      const draw = all[constant]?.draw;
      const constants = new Points(forest, (node) => forest.symbol(node) === constant);
      const point = new Cursor(forest);
      return (random, parent) => {
        if (!draw || !constants.draw(random, point, parent)) return parent;
        const value = spread === undefined ? draw(random) : nudged(forest.value(point.node), spread, random);
        return point.graft(forest.addConstant(value));
      };
    },
});
