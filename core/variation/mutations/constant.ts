import { z } from "zod";
import { numberBetween } from "../../parts/options.ts";
import { definePart } from "../../parts/part.ts";
import type { Constant } from "../../program/constants.ts";
import type { Random } from "../../random.ts";
import { Cursor } from "../cursor.ts";
import { sharedPoints } from "../points.ts";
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

/** Changes one of a program's constants, within its kind. A program that has none stays as it is. */
export const constantMutation = definePart({
  role: "mutation",
  name: "constantMutation",
  description: "Changes one constant",
  schema: z.strictObject({
    /** Adds noise whose deviation is this share of a number's size (of 1, for 0). @default draws a new constant */
    spread: numberBetween(0, 1000).optional(),
  }),
  create:
    ({ spread }): Mutation =>
    (forest) => {
      const constants = sharedPoints(forest, "constants", (node) => forest.isConstant(node));
      const point = new Cursor(forest);
      return (random, parent) => {
        if (!constants.draw(random, point, parent)) return parent;
        const kind = forest.symbol(point.node);
        const old = forest.constant(point.node);
        const value =
          spread !== undefined && typeof old === "number"
            ? nudged(old, spread, random)
            : forest.primitives.all[kind].draw?.(random);
        return point.graft(forest.addConstant(value as Constant, 0, kind));
      };
    },
});
