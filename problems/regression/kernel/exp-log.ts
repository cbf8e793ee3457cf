import { defineOperator, type Operator } from "./kernel.ts";
import { FRACTION_BITS, MULTIPLES, POWERS_OF_TWO, QUOTIENTS, REMAINDERS, TRANSCENDENTAL } from "./layout.ts";
import { interleaving } from "./loops.ts";
import {
  abs,
  add,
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
  multiply,
  op,
  or,
  polynomial,
  ROUNDER,
  set,
  store,
  subtract,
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

/** Within this, no step of `exp` overflows, and a product that underflows is too small to count. */
const MODERATE_EXPONENT = 512;

const LOCALS = "x k r s z z2 z4 tiny half power";
const [x, k, r, s, z, z2, z4, tiny, half, power] = LOCALS.split(" ").map(get);

// Both functions make one pass that turns x into k and r, and another that turns those into the result: two short
// chains of dependent operations let the processor work on more rows at once than a long one does. One of the passes
// has a quicker form, of the same results, for a column without extreme values.
const { locals: vectorLocals, pass } = interleaving(LOCALS);
const PROLOGUE = `${locals("i32", "at end first")} ${locals("v128", "largest")} ${vectorLocals}
  ${set("end", get("bytes"))} ${set("first", get("left"))}`;
const keep = (offset: number): Wat[] => [store("at", MULTIPLES + offset, k), store("at", REMAINDERS + offset, r)];
const recall = (offset: number): Wat[] => [
  set("r", load("at", REMAINDERS + offset)),
  set("k", load("at", MULTIPLES + offset)),
];

/** Keeps the largest bits seen, of which only the upper halves matter. */
const note = (bits: Wat): Wat => set("largest", op("i32x4.max_u")(get("largest"), bits));
const noneReached = (limit: bigint): Wat => `(i32x4.all_true (i32x4.le_u ${get("largest")} ${bothBits(limit - 1n)}))`;

const defined = (body: () => Wat): Operator => defineOperator(body, undefined, TRANSCENDENTAL);

export const exponential: Operator = defined(exp);
export const logarithm: Operator = defined(log);
export const logOfMagnitudeOrZero: Operator = defined(() => logOfMagnitude(abs, (exponent) => exponent));

/** eˣ = 2ᵏ eʳ, where k is a multiple of 1/256 and |r| ≤ ln 2 / 512. */
function exp(): Wat {
  const rounder = ROUNDER / 2 ** FRACTION_BITS;
  const multiple = subtract(k, both(rounder));
  const reduce = (offset: number): Wat[] => [
    // Past these bounds the answer is 0 or infinite. NaN passes through both.
    set("x", op("f64x2.pmin")(op("f64x2.pmax")(load("left", offset), both(-747)), both(710))),
    note(abs(x)),
    set("k", add(multiply(x, both(Math.LOG2E)), both(rounder))),
    set("r", subtract(subtract(x, multiply(multiple, both(LN2_HEAD))), multiply(multiple, both(LN2_TAIL)))),
    ...keep(offset),
  ];

  const entry = (offset: number): Wat => `(i32.shl (i32.load8_u offset=${MULTIPLES + offset} ${get("at")}) ${int(3)})`;
  const fractionalPower = (offset: number): Wat => `(v128.load64_lane offset=${POWERS_OF_TWO} 1 ${entry(offset + 8)}
    (v128.load64_zero offset=${POWERS_OF_TWO} ${entry(offset)}))`;
  const exponent = (droppedBits: number): Wat => shiftLeft(shiftRight(k, int(droppedBits)), int(52));
  // A product that underflows is slow. So the series has no r², and a result of 0 comes from multiplying by 0.
  const series = [1 / 6, 1 / 2, 1].reduce((sum, next) => multiply(r, add(sum, both(next))), multiply(r, both(1 / 24)));
  const otherHalf = zeroWhere(
    addBits(op("i64x2.sub")(exponent(FRACTION_BITS), half), both(1)),
    less(k, both(rounder - 1076)),
  );
  const finishModerate = (offset: number): Wat[] => [
    ...recall(offset),
    set("power", addBits(fractionalPower(offset), exponent(FRACTION_BITS))),
    store("out", offset, add(power, multiply(power, series))),
  ];
  const finishAny = (offset: number): Wat[] => [
    ...recall(offset),
    // The whole power of two is applied in halves, since it may be out of range when the answer is not.
    set("half", exponent(FRACTION_BITS + 1)),
    set("power", addBits(fractionalPower(offset), half)),
    store("out", offset, multiply(add(power, multiply(power, series)), otherHalf)),
  ];
  return `${PROLOGUE}
    ${pass(4, ["left"], reduce)}
    (if ${noneReached(bitsOf(MODERATE_EXPONENT))}
      (then ${pass(2, ["out"], finishModerate)})
      (else ${pass(1, ["out"], finishAny)}))`;
}

/** −∞ at 0, and NaN below it. */
function log(): Wat {
  const argument = load("first");
  const atZero = and(equal(argument, both(0)), both(Number.NEGATIVE_INFINITY));
  // A comparison that holds is all ones, which is a NaN.
  return logOfMagnitude(
    (value) => value,
    (exponent) => add(exponent, or(atZero, less(argument, both(0)))),
  );
}

/**
 * With |x| = 2ᵏ (1 + r), √½ ≤ 1 + r < √2 and s = r / (2 + r), ln|x| = k ln 2 + 2 atanh s. 0 is taken for 1.
 * @param taken Where this is a positive normal number, k needs no amending.
 */
function logOfMagnitude(taken: (value: Wat) => Wat, amended: (exponent: Wat) => Wat): Wat {
  const split = (offset: number, normal: Wat, exponentOf: (biased: Wat) => Wat): Wat[] => [
    set("z", addBits(normal, bothBits(bitsOf(1) - bitsOf(Math.SQRT1_2)))),
    set("k", exponentOf(or(shiftRight(z, int(52)), both(2 ** 52)))),
    set("r", subtract(addBits(and(z, bothBits(2n ** 52n - 1n)), both(Math.SQRT1_2)), both(1))),
    keep(offset).join("") + store("at", QUOTIENTS + offset, divide(r, add(r, both(2)))),
  ];
  const bias = both(2 ** 52 + 1023);
  const reduceNormal = (offset: number): Wat[] => [
    set("x", taken(load("left", offset))),
    note(op("i64x2.sub")(x, both(SMALLEST_NORMAL))),
    ...split(offset, x, (biased) => subtract(biased, bias)),
  ];
  const unlessFinite = zeroWhere(x, less(x, both(Number.POSITIVE_INFINITY)));
  const reduceAny = (offset: number): Wat[] => [
    set("x", load("first")),
    set("x", or(abs(x), and(equal(x, both(0)), both(1)))),
    set("tiny", less(x, both(SMALLEST_NORMAL))),
    ...split(
      offset,
      multiply(x, addBits(both(1), and(tiny, bothBits(54n << 52n)))),
      // An infinity or NaN reaches the answer through k.
      (biased) => amended(add(subtract(biased, add(bias, and(tiny, both(54)))), unlessFinite)),
    ),
  ];

  const coefficients = Array.from({ length: 9 }, (_, term) => both(2 / (2 * term + 3)));
  const series = multiply(z, polynomial(coefficients, [z, z2, z4, multiply(z4, z4)]));
  const correction = subtract(multiply(s, subtract(r, series)), multiply(k, both(LN2_TAIL)));
  const finish = (offset: number): Wat[] => [
    set("s", load("at", QUOTIENTS + offset)),
    set("z", multiply(s, s)),
    set("z2", multiply(z, z)),
    set("z4", multiply(z2, z2)),
    ...recall(offset),
    store("out", offset, add(multiply(k, both(LN2_HEAD)), subtract(r, correction))),
  ];
  return `${PROLOGUE}
    ${pass(4, ["left"], reduceNormal)}
    (if (i32.eqz ${noneReached(bitsOf(Number.POSITIVE_INFINITY) - bitsOf(SMALLEST_NORMAL))})
      (then ${pass(1, ["first"], reduceAny)}))
    ${pass(2, ["out"], finish)}`;
}
