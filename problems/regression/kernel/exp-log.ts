import { FRACTION_BITS, POWERS_OF_TWO } from "./layout.ts";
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
  multiply,
  op,
  or,
  polynomial,
  ROUNDER,
  set,
  steps,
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

export const EXP_LOG_LOCALS = "x tiny k r z z2 z4 rounded half power f s";

/** eˣ = 2ᵏ eʳ, where k is a multiple of 1/256 and |r| ≤ ln 2 / 512. */
export function exp(argument: Wat): Wat {
  const [x, k, r, tiny, rounded, half, power] = "x k r tiny rounded half power".split(" ").map(get);
  // Horner's scheme, because r² would underflow for a tiny x, and a product that underflows is slow.
  const expOfRLessOne = [1 / 6, 1 / 2, 1].reduce(
    (sum, next) => multiply(r, add(sum, both(next))),
    multiply(r, both(1 / 24)),
  );
  const entry = (lane: number): Wat => `(i32.shl (i8x16.extract_lane_u ${8 * lane} ${rounded}) ${int(3)})`;
  const fractionalPower = `(v128.load64_lane offset=${POWERS_OF_TWO} 1 ${entry(1)}
    (v128.load64_zero offset=${POWERS_OF_TWO} ${entry(0)}))`;
  const exponent = (droppedBits: number): Wat => shiftLeft(shiftRight(rounded, int(droppedBits)), int(52));
  return steps(
    // Past these bounds the answer is 0 or infinite. NaN passes through both.
    set("tiny", less(argument, both(-746))),
    set("x", op("f64x2.pmin")(zeroWhere(argument, tiny), both(710))),
    set("rounded", add(multiply(x, both(Math.LOG2E)), both(ROUNDER / 2 ** FRACTION_BITS))),
    set("k", subtract(rounded, both(ROUNDER / 2 ** FRACTION_BITS))),
    set("r", subtract(subtract(x, multiply(k, both(LN2_HEAD))), multiply(k, both(LN2_TAIL)))),
    // The whole power of two is applied in halves, since it may be out of range when the answer is not.
    set("half", exponent(FRACTION_BITS + 1)),
    set("power", addBits(fractionalPower, half)),
    multiply(
      add(power, multiply(power, expOfRLessOne)),
      zeroWhere(addBits(op("i64x2.sub")(exponent(FRACTION_BITS), half), both(1)), tiny),
    ),
  );
}

export function logOfMagnitudeOrZero(argument: Wat): Wat {
  const [x, tiny] = [get("x"), get("tiny")];
  const normalized = multiply(x, addBits(both(1), and(tiny, bothBits(54n << 52n))));
  const log = logOfNormal(normalized, add(both(2 ** 52 + 1023), and(tiny, both(54))));
  const unlessFinite = zeroWhere(x, less(x, both(Number.POSITIVE_INFINITY)));
  return steps(
    set("x", abs(argument)),
    set("tiny", less(x, both(SMALLEST_NORMAL))),
    zeroWhere(add(log, unlessFinite), equal(x, both(0))),
  );
}

/** With x = 2ᵏ (1 + f), √½ ≤ 1 + f < √2 and s = f / (2 + f), ln x = k ln 2 + 2 atanh s. */
function logOfNormal(x: Wat, exponentBias: Wat): Wat {
  const [k, z, z2, z4, rounded, f, s] = "k z z2 z4 rounded f s".split(" ").map(get);
  const series = Array.from({ length: 9 }, (_, term) => both(2 / (2 * term + 3)));
  const seriesTail = multiply(z, polynomial(series, [z, z2, z4, multiply(z4, z4)]));
  const correction = subtract(multiply(s, subtract(f, seriesTail)), multiply(k, both(LN2_TAIL)));
  return steps(
    set("rounded", addBits(x, bothBits(bitsOf(1) - bitsOf(Math.SQRT1_2)))),
    set("k", subtract(or(shiftRight(rounded, int(52)), both(2 ** 52)), exponentBias)),
    set("f", subtract(addBits(and(rounded, bothBits(2n ** 52n - 1n)), both(Math.SQRT1_2)), both(1))),
    set("s", divide(f, add(f, both(2)))),
    set("z", multiply(s, s)),
    set("z2", multiply(z, z)),
    set("z4", multiply(z2, z2)),
    add(multiply(k, both(LN2_HEAD)), subtract(f, correction)),
  );
}
