import type { Constant } from "../program/constants.ts";
import type { Primitive } from "../program/primitives.ts";
import { Random } from "../random.ts";

const DRAWS = 200;

/** The different values that a kind of constant gives in some draws, which are the same in every run. */
export function drawnValues({ draw }: Primitive): Constant[] {
  const random = new Random({ seed: 0, purpose: "kinds of constant" });
  return draw ? [...new Set(Array.from({ length: DRAWS }, () => draw(random)))] : [];
}

/** Whether a kind of constant is a real number, and so may be tuned. Any other keeps to the values that it draws. */
export function isContinuous(primitive: Primitive): boolean {
  const values = drawnValues(primitive);
  return values.length === DRAWS && values.every((value) => typeof value === "number" && !Number.isInteger(value));
}
