import { defineOperator, type Operator } from "./kernel.ts";
import {
  MULTIPLES,
  QUADRANT_SERIES,
  REMAINDERS,
  SERIES_LENGTH,
  TRANSCENDENTAL,
  TWO_OVER_PI,
  TWO_OVER_PI_BITS,
} from "./layout.ts";
import { interleaving } from "./loops.ts";
import {
  abs,
  add,
  both,
  get,
  int,
  less,
  load,
  locals,
  loop,
  multiply,
  or,
  polynomial,
  ROUNDER,
  repeat,
  set,
  store,
  subtract,
  VECTOR_BYTES,
  type Wat,
} from "./wat.ts";

// π/2 in three parts. The first two have 27 bits each, so that their multiples up to 2²⁶ are exact.
const HALF_PI_HEAD = Math.floor((Math.PI / 2) * 2 ** 26) / 2 ** 26;
const HALF_PI_MIDDLE = Math.PI / 2 - HALF_PI_HEAD;
const HALF_PI_TAIL = 6.123233995736766e-17;

/** A remainder under x² times this is in doubt: x is too large for the three parts, or too near a multiple of π/2. */
const DOUBT = 1 / 2 ** 50;

const shifted = (phase: number): Operator =>
  defineOperator(
    () => `(call $shiftedSine ${get("out")} ${get("left")} ${get("bytes")} ${int(phase)})`,
    shiftedSine,
    TRANSCENDENTAL,
  );

export const sine: Operator = shifted(0);
export const cosine: Operator = shifted(1);

/** Defines `$shiftedSine`: sin(x + phase π/2) for a column, so the sine for phase 0 and the cosine for 1. */
function shiftedSine(): Wat {
  return `
    ${quickReduction()}
    ${exactReduction()}
    ${sineOfReduced()}
    (func $shiftedSine (param $out i32) (param $left i32) (param $end i32) (param $phase i32)
      ${locals("i32", "at")} ${locals("f64", "x")}
      (if (call $reduceQuickly ${get("left")} ${get("end")} ${get("phase")})
        (then ${loop(
          "at",
          8,
          `
          ${set("x", `(f64.load (i32.add ${get("left")} ${get("at")}))`)}
          (if (f64.lt (f64.abs (f64.load offset=${REMAINDERS} ${get("at")}))
                      (f64.mul (f64.mul ${get("x")} ${get("x")}) (f64.const ${DOUBT})))
            (then (call $reduceExactly ${get("x")} ${get("at")} ${get("phase")})))`,
        )}))
      (call $sineOfReduced ${get("out")} ${get("end")}))`;
}

/** Cody and Waite's reduction of x to k π/2 + r. Stores r and k + phase, and returns whether any row is in doubt. */
function quickReduction(): Wat {
  const [x, k, r, rounder, rounded, doubts] = "x k r rounder rounded doubts".split(" ").map(get);
  const parts = [HALF_PI_HEAD, HALF_PI_MIDDLE, HALF_PI_TAIL];
  const vectors = interleaving("x k r rounded");
  const steps = (offset: number): Wat[] => [
    set("x", load("left", offset)),
    set("rounded", add(multiply(x, both(2 / Math.PI)), rounder)),
    set("k", subtract(rounded, rounder)),
    set(
      "r",
      parts.reduce((rest, part) => subtract(rest, multiply(k, both(part))), x),
    ),
    set("doubts", or(doubts, less(abs(r), multiply(multiply(x, x), both(DOUBT))))),
    store("at", MULTIPLES + offset, rounded),
    store("at", REMAINDERS + offset, r),
  ];
  return `(func $reduceQuickly (param $left i32) (param $end i32) (param $phase i32) (result i32)
    ${locals("i32", "at")} ${locals("v128", "rounder doubts")} ${vectors.locals}
    ${set("rounder", add(both(ROUNDER), `(f64x2.splat (f64.convert_i32_s ${get("phase")}))`))}
    ${vectors.pass(4, ["left"], steps)}
    (v128.any_true ${doubts}))`;
}

/**
 * Payne and Hanek's reduction of one finite |x| > ½. Its mantissa times the right 192 bits of 2/π is x / (π/2)
 * modulo 4: two bits of quadrant, then the fraction. The product is made 32 bits at a time, and its top 128 are kept.
 */
function exactReduction(): Wat {
  const [bits, first, limb, product, sum, carry] = "bits first limb product sum carry".split(" ").map(get);
  const [high, low, shift, sign, head] = "high low shift sign head".split(" ").map(get);
  const long = (value: number): Wat => `(i64.const ${value})`;
  const lowHalf = (word: Wat): Wat => `(i64.and ${word} ${long(2 ** 32 - 1)})`;
  const highHalf = (word: Wat): Wat => `(i64.shr_u ${word} ${long(32)})`;
  const mantissaHigh = `(i64.or (i64.and ${highHalf(bits)} ${long(2 ** 20 - 1)}) ${long(2 ** 20)})`;
  const multiplyLimb = (index: number): Wat => `
    ${set(
      "limb",
      lowHalf(`(i64.shr_u
      (i64.load offset=${TWO_OVER_PI + 4 * index} (i32.wrap_i64 (i64.shr_u ${first} ${long(3)})))
      (i64.and ${first} ${long(7)}))`),
    )}
    ${set("product", `(i64.mul ${limb} ${lowHalf(bits)})`)}
    ${set("sum", `(i64.add ${carry} ${lowHalf(product)})`)}
    ${set("carry", `(i64.add (i64.add ${highHalf(sum)} ${highHalf(product)}) (i64.mul ${limb} ${mantissaHigh}))`)}
    ${set("low", `(i64.or ${highHalf(low)} (i64.shl ${high} ${long(32)}))`)}
    ${set("high", `(i64.or ${highHalf(high)} (i64.shl ${sum} ${long(32)}))`)}`;
  const shiftUp = (count: Wat): Wat => `
    ${set(
      "high",
      `(i64.or (i64.shl ${high} ${count})
      (i64.shr_u (i64.shr_u ${low} ${long(1)}) (i64.sub ${long(63)} ${count})))`,
    )}
    ${set("low", `(i64.shl ${low} ${count})`)}`;
  const times = (whole: Wat, factor: number): Wat => `(f64.mul (f64.convert_i64_s ${whole}) (f64.const ${factor}))`;
  const exponent = `(i64.and (i64.shr_u ${bits} ${long(52)}) ${long(2047)})`;
  const quadrant = `(i64.shr_u (i64.add ${high} (i64.const ${2n ** 61n})) ${long(62)})`;
  const signedScale = `(f64.copysign
    (f64.reinterpret_i64 (i64.shl (i64.sub ${long(1023 - 64)} ${shift}) ${long(52)})) ${get("x")})`;

  return `(func $reduceExactly (param $x f64) (param $at i32) (param $phase i32)
    ${locals("i64", "bits first limb product sum carry high low shift sign head")}
    ${set("bits", `(i64.reinterpret_f64 ${get("x")})`)}
    ${set("sign", `(i64.shr_s ${bits} ${long(63)})`)}
    ${set("first", `(i64.sub ${long(TWO_OVER_PI_BITS - 190 + 1075)} ${exponent})`)}
    ${repeat(6, multiplyLimb)}
    (i32.store offset=${MULTIPLES} ${get("at")}
      (i32.add ${get("phase")} (i32.wrap_i64 (i64.sub (i64.xor ${quadrant} ${sign}) ${sign}))))
    ;; What is left is a signed fraction. Its leading bits move to the top, and the first 26 multiply exactly.
    ${shiftUp(long(2))}
    ${set("shift", `(i64.sub (i64.clz (i64.xor ${high} (i64.shr_s ${high} ${long(63)}))) ${long(1)})`)}
    ${shiftUp(shift)}
    ${set("head", `(i64.and ${high} ${long(-(2 ** 38))})`)}
    (f64.store offset=${REMAINDERS} ${get("at")} (f64.mul ${signedScale}
      (f64.add ${times(head, HALF_PI_HEAD)}
        (f64.add ${times(head, HALF_PI_MIDDLE + HALF_PI_TAIL)}
          ${times(`(i64.sub ${high} ${head})`, Math.PI / 2)})))))`;
}

/** ±sin r and ±cos r are all lead × (1 + c₁r² + c₂r⁴ + …), so each lane just looks up its quadrant's numbers. */
function sineOfReduced(): Wat {
  const LOCALS = "r z z2 higher lead";
  const [r, z, z2, higher, lead] = LOCALS.split(" ").map(get);
  const vectors = interleaving(LOCALS, "series");
  const quadrant = (offset: number): Wat => `(i32.and (i32.load offset=${MULTIPLES + offset} ${get("at")}) ${int(3)})`;
  const [slope, intercept, first, ...rest] = Array.from({ length: SERIES_LENGTH }, (_, index) =>
    load("series", QUADRANT_SERIES + index * VECTOR_BYTES),
  );
  // With the first term apart, the sum is +0 at r = 0, which keeps sin(-0) = -0.
  const series = add(multiply(z, first), multiply(z2, higher));
  const steps = (offset: number): Wat[] => [
    set(
      "series",
      `(i32.mul (i32.add ${quadrant(offset)} (i32.shl ${quadrant(offset + 8)} ${int(2)})) ${int(SERIES_LENGTH * VECTOR_BYTES)})`,
    ),
    set("r", load("at", REMAINDERS + offset)),
    set("z", multiply(r, r)),
    set("z2", multiply(z, z)),
    // Without this store, V8 would load the numbers of both vectors first, and run out of registers.
    set("higher", polynomial(rest, [z, z2, multiply(z2, z2)])) + store("out", offset, higher),
    set("lead", add(multiply(r, slope), intercept)),
    store("out", offset, add(lead, multiply(lead, series))),
  ];
  return `(func $sineOfReduced (param $out i32) (param $end i32)
    ${locals("i32", "at")} ${vectors.locals}
    ${vectors.pass(2, ["out"], steps)})`;
}
