import {
  abs,
  add,
  and,
  bitsOf,
  both,
  bothBits,
  choose,
  divide,
  equal,
  factorial,
  get,
  int,
  less,
  multiply,
  op,
  or,
  polynomial,
  ROUNDER,
  set,
  subtract,
  type Wat,
  zeroWhere,
} from "./wat.ts";

const addBits = op("i64x2.add");
const shiftLeft = op("i64x2.shl");
const shiftRight = op("i64x2.shr_u");

// The head has so few bits that its product with any exponent is exact.
const LN2_HEAD = 2977044471 / 2 ** 32;
const LN2_TAIL = 1.9082149292705877e-10;
const SMALLEST_NORMAL = 2.2250738585072014e-308;

export const EXP_LOG_LOCALS = "k r z z2 z4 rounded half f s";

/** Sets `y` to eˣ = 2ᵏ eʳ, where |r| ≤ ½ ln 2. */
export function exp(): Wat {
  const [x, k, r, z, z2, z4, rounded, half] = "x k r z z2 z4 rounded half".split(" ").map(get);
  const series = Array.from({ length: 12 }, (_, term) => both(1 / factorial(term + 2)));
  const expOfR = add(both(1), add(r, multiply(z, polynomial(series, [r, z, z2, z4]))));
  const powerOfTwo = (exponent: Wat): Wat => addBits(shiftLeft(exponent, int(52)), both(1));
  return [
    // Past these bounds the answer is 0 or infinite anyway. NaN passes through both.
    set("x", op("f64x2.pmin")(op("f64x2.pmax")(x, both(-746)), both(710))),
    set("rounded", add(multiply(x, both(Math.LOG2E)), both(ROUNDER))),
    set("k", subtract(rounded, both(ROUNDER))),
    set("r", subtract(subtract(x, multiply(k, both(LN2_HEAD))), multiply(k, both(LN2_TAIL)))),
    set("z", multiply(r, r)),
    set("z2", multiply(z, z)),
    set("z4", multiply(z2, z2)),
    // 2ᵏ is applied in halves, since it may be out of range when the answer is not.
    set("half", shiftRight(rounded, int(1))),
    set("y", multiply(multiply(expOfR, powerOfTwo(half)), powerOfTwo(op("i64x2.sub")(rounded, half)))),
  ].join("\n");
}

/** Sets `y` to ln|x|, or to `atZero` where x is 0. */
export function logOfMagnitude(atZero: number): Wat {
  const [x, y] = [get("x"), get("y")];
  const tiny = less(x, both(SMALLEST_NORMAL));
  const finite = less(x, both(Number.POSITIVE_INFINITY));
  return `
    ${set("x", abs(x))}
    (if (i64x2.all_true ${zeroWhere(finite, tiny)})
      (then ${logOfNormal(x, both(2 ** 52 + 1023))})
      (else
        ${logOfNormal(choose(tiny, multiply(x, both(2 ** 54)), x), add(both(2 ** 52 + 1023), and(tiny, both(54))))}
        ${set("y", choose(equal(x, both(0)), both(atZero), choose(finite, y, x)))}))`;
}

/** With x = 2ᵏ (1 + f), √½ ≤ 1 + f < √2 and s = f / (2 + f), ln x = k ln 2 + 2 atanh s. */
function logOfNormal(x: Wat, exponentBias: Wat): Wat {
  const [k, z, z2, z4, rounded, f, s] = "k z z2 z4 rounded f s".split(" ").map(get);
  const series = Array.from({ length: 9 }, (_, term) => both(2 / (2 * term + 3)));
  const seriesTail = multiply(z, polynomial(series, [z, z2, z4, multiply(z4, z4)]));
  const correction = subtract(multiply(s, subtract(f, seriesTail)), multiply(k, both(LN2_TAIL)));
  return [
    set("rounded", addBits(x, bothBits(bitsOf(1) - bitsOf(Math.SQRT1_2)))),
    set("k", subtract(or(shiftRight(rounded, int(52)), both(2 ** 52)), exponentBias)),
    set("f", subtract(addBits(and(rounded, bothBits(2n ** 52n - 1n)), both(Math.SQRT1_2)), both(1))),
    set("s", divide(f, add(f, both(2)))),
    set("z", multiply(s, s)),
    set("z2", multiply(z, z)),
    set("z4", multiply(z2, z2)),
    set("y", add(multiply(k, both(LN2_HEAD)), subtract(f, correction))),
  ].join("\n");
}
