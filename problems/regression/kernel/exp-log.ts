import { defineOperator, type Operator } from "./kernel.ts";
import { FRACTION_BITS, MULTIPLES, POWERS_OF_TWO, REMAINDERS } from "./layout.ts";
import {
  abs,
  add,
  advance,
  and,
  bitsOf,
  both,
  bothBits,
  divide,
  equal,
  get,
  int,
  less,
  load,
  locals,
  loop,
  multiply,
  op,
  or,
  polynomial,
  ROUNDER,
  set,
  store,
  subtract,
  VECTOR_BYTES,
  type Wat,
  zeroWhere,
} from "./wat.ts";

const addBits = op("i64x2.add");
const shiftLeft = op("i64x2.shl");
const shiftRight = op("i64x2.shr_u");

// ln 2 in two parts. The head has 32 bits, so that its product with any k below is exact.
const LN2_HEAD = 2977044471 / 2 ** 32;
const LN2_TAIL = 1.9082149292705877e-10;
const SMALLEST_NORMAL = 2.2250738585072014e-308;

const LOCALS = "x k r s z z2 z4 tiny half power";
const [x, k, r, s, z, z2, z4, tiny, half, power] = LOCALS.split(" ").map(get);

export const exponential: Operator = defineOperator(exp);
export const logarithm: Operator = defineOperator(log);
export const logOfMagnitudeOrZero: Operator = defineOperator(() => logOfMagnitude((exponent) => exponent));

/** eˣ = 2ᵏ eʳ, where k is a multiple of 1/256 and |r| ≤ ln 2 / 512. */
function exp(): Wat {
  const rounder = ROUNDER / 2 ** FRACTION_BITS;
  const multiple = subtract(k, both(rounder));
  const reduce = [
    // Past these bounds the answer is 0 or infinite. NaN passes through both.
    set("x", op("f64x2.pmin")(op("f64x2.pmax")(x, both(-747)), both(710))),
    set("k", add(multiply(x, both(Math.LOG2E)), both(rounder))),
    set("r", subtract(subtract(x, multiply(multiple, both(LN2_HEAD))), multiply(multiple, both(LN2_TAIL)))),
  ];

  const entry = (lane: number): Wat => `(i32.shl (i32.load8_u offset=${MULTIPLES + 8 * lane} ${get("at")}) ${int(3)})`;
  const fractionalPower = `(v128.load64_lane offset=${POWERS_OF_TWO} 1 ${entry(1)}
    (v128.load64_zero offset=${POWERS_OF_TWO} ${entry(0)}))`;
  const exponent = (droppedBits: number): Wat => shiftLeft(shiftRight(k, int(droppedBits)), int(52));
  // A product that underflows is slow. So the series has no r², and a result of 0 comes from multiplying by 0.
  const series = [1 / 6, 1 / 2, 1].reduce((sum, next) => multiply(r, add(sum, both(next))), multiply(r, both(1 / 24)));
  const otherHalf = zeroWhere(
    addBits(op("i64x2.sub")(exponent(FRACTION_BITS), half), both(1)),
    less(k, both(rounder - 1076)),
  );
  return inTwoPasses(reduce, [
    // The whole power of two is applied in halves, since it may be out of range when the answer is not.
    set("half", exponent(FRACTION_BITS + 1)),
    set("power", addBits(fractionalPower, half)),
    set("x", multiply(add(power, multiply(power, series)), otherHalf)),
  ]);
}

/** −∞ at 0, and NaN below it. */
function log(): Wat {
  const argument = load("left");
  const atZero = and(equal(argument, both(0)), both(Number.NEGATIVE_INFINITY));
  // A comparison that holds is all ones, which is a NaN.
  return logOfMagnitude((exponent) => add(exponent, or(atZero, less(argument, both(0)))));
}

/** With |x| = 2ᵏ (1 + r), √½ ≤ 1 + r < √2 and s = r / (2 + r), ln|x| = k ln 2 + 2 atanh s. 0 is taken for 1. */
function logOfMagnitude(amended: (exponent: Wat) => Wat): Wat {
  const exponentBias = add(both(2 ** 52 + 1023), and(tiny, both(54)));
  const unlessFinite = zeroWhere(x, less(x, both(Number.POSITIVE_INFINITY)));
  const reduce = [
    set("x", or(abs(x), and(equal(x, both(0)), both(1)))),
    set("tiny", less(x, both(SMALLEST_NORMAL))),
    set("z", multiply(x, addBits(both(1), and(tiny, bothBits(54n << 52n))))),
    set("z", addBits(z, bothBits(bitsOf(1) - bitsOf(Math.SQRT1_2)))),
    // An infinity or NaN reaches the answer through k.
    set("k", amended(add(subtract(or(shiftRight(z, int(52)), both(2 ** 52)), exponentBias), unlessFinite))),
    set("r", subtract(addBits(and(z, bothBits(2n ** 52n - 1n)), both(Math.SQRT1_2)), both(1))),
    store("out", 0, divide(r, add(r, both(2)))),
  ];

  const coefficients = Array.from({ length: 9 }, (_, term) => both(2 / (2 * term + 3)));
  const series = multiply(z, polynomial(coefficients, [z, z2, z4, multiply(z4, z4)]));
  const correction = subtract(multiply(s, subtract(r, series)), multiply(k, both(LN2_TAIL)));
  return inTwoPasses(reduce, [
    set("s", load("out")),
    set("z", multiply(s, s)),
    set("z2", multiply(z, z)),
    set("z4", multiply(z2, z2)),
    set("x", add(multiply(k, both(LN2_HEAD)), subtract(r, correction))),
  ]);
}

/**
 * An operator's body: one pass over the column turns `x` into `k` and `r`, and another turns those into the new `x`.
 * Two short chains of dependent operations let the processor work on more rows at once than a long one does.
 * The first pass may leave a third value in `out`.
 */
function inTwoPasses(reduce: readonly Wat[], finish: readonly Wat[]): Wat {
  const pass = (...code: Wat[]): Wat => `${set("at", int(0))}
    ${loop("at", VECTOR_BYTES, set("out", `(i32.add ${get("start")} ${get("at")})`) + code.join("\n"))}`;
  const keep = [store("at", MULTIPLES, k), store("at", REMAINDERS, r)];
  return `${locals("i32", "at start end")} ${locals("v128", LOCALS)}
    ${set("start", get("out"))}
    ${set("end", get("bytes"))}
    ${pass(set("x", load("left")), ...reduce, ...keep, advance("left", int(VECTOR_BYTES)))}
    ${pass(set("k", load("at", MULTIPLES)), set("r", load("at", REMAINDERS)), ...finish, store("out", 0, x))}`;
}
