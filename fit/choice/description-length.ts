import { log } from "../../core/math.ts";
import type { Program } from "../../core/program/program.ts";
import { digitsOf, simpleNumberNear } from "../tuning/simple-numbers.ts";

// All in nats.
const ARITHMETIC = 1.2;
/** The rarer in laws, the dearer. A sine can also pass through more points than its size suggests. */
const PRICES = new Map(Object.entries({ square: 1.5, sqrt: 2.5, pow: 2, exp: 3.5, log: 3.5, sin: 5, cos: 5 }));
const RARE_FUNCTION = 6;
/** For each function around a function. */
const NESTING = 1.5;
const INPUT = 0.7;
const NUMBER = 1;
const DIGIT = 1.5;
/** What a number costs that has not been rounded yet. */
const USUAL_DIGITS = 2.5;

const IS_ARITHMETIC = new Set(["+", "-", "*", "/"]);
const IS_POWER = new Set(["square", "sqrt", "pow"]);

/** What it costs to write a formula down, as a share of the rows that its constants leave over. */
export function priceOf(program: Program, inputs: number, rows: number, isRounded = true): number {
  let constants = 0;
  const price = ({ name, value, children }: Program, depth: number): number => {
    if (value !== undefined) {
      if (Math.abs(value) === 1) return NUMBER;
      constants++;
      const digits = !isRounded
        ? USUAL_DIGITS
        : digitsOf(value) > 5 && simpleNumberNear(value, 0)
          ? 2
          : digitsOf(value);
      return NUMBER + DIGIT * digits;
    }
    if (children.length === 0) return INPUT + log(inputs) / 2;
    const isFunction = !IS_ARITHMETIC.has(name) && !IS_POWER.has(name);
    const own = IS_ARITHMETIC.has(name)
      ? ARITHMETIC
      : (PRICES.get(name) ?? RARE_FUNCTION) + (isFunction ? NESTING * depth : 0);
    return children.reduce((sum, child) => sum + price(child, depth + Number(isFunction)), own);
  };
  const total = price(program, 0);
  // As in the corrected Akaike criterion, a formula grows dearer as it uses the rows up.
  return (total * rows) / Math.max(rows - constants, 0.5);
}

export const constantsOf = ({ value, children }: Program): number[] =>
  value === undefined ? children.flatMap(constantsOf) : [value];
