// Engines and processors disagree on the last digit of Math.exp and its like. These use only the operations that
// IEEE 754 rounds exactly, so they give the same bits everywhere.
import { wholePower } from "./whole-power.ts";

/** A number as the sum of two, the second holding what the first has no digits for. */
type Pair = readonly [number, number];

// The head of each constant is short, so that its product with a whole number is exact.
const LN2_HEAD = 2977044471 / 2 ** 32;
const LN2_TAIL = 1.9082149292705877e-10;
const HALF_PI = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21];

// These two are the minimax polynomials of fdlibm, which Node follows on x64.
const EXP_SERIES = [
  0.16666666666666602, -0.0027777777777015593, 6.613756321437934e-5, -1.6533902205465252e-6, 4.1381367970572385e-8,
];
const LOG_ODD = [0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586];
const LOG_EVEN = [0.3999999999940942, 0.22222198432149784, 0.15313837699209373];

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const SINE_SERIES = Array.from({ length: 8 }, (_, term) => (term % 2 ? 1 : -1) / factorial(2 * term + 3));
const COSINE_SERIES = Array.from({ length: 8 }, (_, term) => (term % 2 ? -1 : 1) / factorial(2 * term + 4));
const ATANH_SERIES = Array.from({ length: 11 }, (_, term) => 1 / (2 * term + 5));

const bits = new DataView(new ArrayBuffer(8));

export function exp(x: number): number {
  return x === 1 ? Math.E : expOfSum(x, 0);
}

/** The natural logarithm. */
export function log(x: number): number {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x > 0 ? x : Number.NaN;
  const k = exponentOf(x);
  const f = scaled(x, -k) - 1;
  const s = f / (2 + f);
  const z = s * s;
  const w = z * z;
  const series = z * polynomial(LOG_ODD, w) + w * polynomial(LOG_EVEN, w);
  if (f >= -0.29 && f < 0.38) return k * LN2_HEAD - (s * (f - series) - k * LN2_TAIL - f);
  const half = 0.5 * f * f;
  return k * LN2_HEAD - (half - (s * (half + series) + k * LN2_TAIL) - f);
}

/** log(1 + x), without losing the digits of a small x. */
export function log1p(x: number): number {
  const rounded = 1 + x;
  if (rounded === 1) return x;
  return rounded > 0 && x < Infinity ? log(rounded) + (x - (rounded - 1)) / rounded : log(rounded);
}

export function log2(x: number): number {
  return logTimes(x, [Math.LOG2E, 2.0355273740931033e-17]);
}

export function log10(x: number): number {
  return logTimes(x, [Math.LOG10E, 1.098319650216765e-17]);
}

export function pow(base: number, exponent: number): number {
  if (exponent === 0 || exponent === 1 || exponent === 2) return wholePower(base, exponent);
  const size = Math.abs(base);
  const isWhole = Number.isInteger(exponent);
  if (base < 0 && size < Infinity && Number.isFinite(exponent) && !isWhole) return Number.NaN;
  if (Number.isInteger(base) && isWhole && exponent > 0 && exponent < 64) {
    const power = wholePower(base, exponent);
    if (Number.isSafeInteger(power)) return power;
  }
  const sign = Math.abs(exponent % 2) === 1 && (base < 0 || Object.is(base, -0)) ? -1 : 1;
  const [head, tail] = preciseLog(size);
  // A rough answer is 0, 1, infinite or NaN here, and so is the exact one.
  if (head === 0 || !(Math.abs(head * exponent) < 800)) return sign * exp(head * exponent);
  const [high, low] = product(head, exponent);
  return sign * expOfSum(high, low + tail * exponent);
}

export function sin(x: number): number {
  return x === 0 ? x : shiftedSine(x, 0);
}

export function cos(x: number): number {
  return shiftedSine(x, 1);
}

export function tan(x: number): number {
  return sin(x) / cos(x);
}

export function tanh(x: number): number {
  if (Math.abs(x) > 0.9) return Math.sign(x) * (1 - 2 / (exp(2 * Math.abs(x)) + 1));
  // Lambert's continued fraction.
  const z = x * x;
  let fraction = 21;
  for (let odd = 19; odd >= 3; odd -= 2) fraction = odd + z / fraction;
  return x === 0 ? x : x - (x * z) / (fraction + z);
}

export function atanh(x: number): number {
  return (log1p(x) - log1p(-x)) / 2;
}

/** eˣ = 2ᵏ eʳ, where |r| ≤ ln 2 / 2. */
function expOfSum(x: number, tail: number): number {
  if (!(x > -746 && x < 710)) return x < 0 ? 0 : x * Infinity;
  const k = Math.round(x * Math.LOG2E);
  const high = x - k * LN2_HEAD;
  const low = k * LN2_TAIL - tail;
  const r = high - low;
  const c = r - r * r * polynomial(EXP_SERIES, r * r);
  return scaled(1 - (low - (r * c) / (2 - c) - high), k);
}

/** With x = 2ᵏ m and s = (m − 1) / (m + 1), ln x = k ln 2 + 2 atanh s. */
function preciseLog(x: number): Pair {
  if (!(x > 0 && x < Infinity)) return [log(x), 0];
  const k = exponentOf(x);
  const m = scaled(x, -k);
  const [s, sTail] = quotient([m - 1, 0], sum(m, 1));
  const [z, zTail] = product(s, s);
  const [cube, cubeTail] = product(z, s);
  const [third, thirdTail] = quotient([cube, cubeTail + zTail * s], [3, 0]);
  const [near, nearTail] = sum(s, third);
  const [whole, wholeTail] = sum(k * LN2_HEAD, 2 * near);
  const rest = nearTail + thirdTail + sTail / (1 - z) + cube * z * polynomial(ATANH_SERIES, z);
  return sum(whole, wholeTail + 2 * rest + k * LN2_TAIL);
}

function logTimes(x: number, [factor, factorTail]: Pair): number {
  const [head, tail] = preciseLog(x);
  if (!Number.isFinite(head)) return head;
  const [high, low] = product(head, factor);
  return high + (low + head * factorTail + tail * factor);
}

/** sin(x + shift π/2). */
function shiftedSine(x: number, shift: number): number {
  if (!Number.isFinite(x)) return Number.NaN;
  const turns = Math.round(x * (2 / Math.PI));
  const [head, middle] = [x - turns * HALF_PI[0], turns * HALF_PI[1]];
  const r = head - middle;
  if (Math.abs(x) < 1e6 && (turns === 0 || Math.abs(r) > 1e-9)) {
    return sineNear(turns + shift, r, head - r - middle - turns * HALF_PI[2]);
  }
  // Far out, or close to a multiple of π/2, the remainder takes more digits of π.
  const dropped = exponentOf(Math.abs(x)) - 53;
  const quarters = BigInt.asIntN(162, (BigInt(scaled(x, -dropped)) * twoOverPi()) >> BigInt(PI_BITS - 160 - dropped));
  const fraction = BigInt.asIntN(160, quarters);
  const high = Number(fraction);
  const [angle, low] = product(high, Math.PI / 2);
  const tail = low + Number(fraction - BigInt(high)) * (Math.PI / 2) + high * 6.123233995736766e-17;
  return sineNear(Number((quarters - fraction) >> 160n) + shift, scaled(angle, -160), scaled(tail, -160));
}

/** sin(quadrant π/2 + r + tail), where |r| ≤ π/4. */
function sineNear(quadrant: number, r: number, tail: number): number {
  const z = r * r;
  const value =
    quadrant & 1
      ? 1 - (z / 2 - (z * z * polynomial(COSINE_SERIES, z) - r * tail))
      : r + (r * z * polynomial(SINE_SERIES, z) + tail * (1 - z / 2));
  return quadrant & 2 ? -value : value;
}

const PI_BITS = 1200;
let inverseOfHalfPi: bigint | undefined;

function twoOverPi(): bigint {
  inverseOfHalfPi ??= twoOverPiTo(PI_BITS);
  return inverseOfHalfPi;
}

/** So many bits of 2/π, from Machin's formula π = 16 atan(1/5) − 4 atan(1/239). */
export function twoOverPiTo(places: number): bigint {
  const one = 1n << BigInt(places + 32);
  const atanOfInverse = (n: bigint): bigint => {
    let total = 0n;
    for (let power = one / n, odd = 1n; power !== 0n; power /= -n * n, odd += 2n) total += power / odd;
    return total;
  };
  return (one << BigInt(places + 1)) / (16n * atanOfInverse(5n) - 4n * atanOfInverse(239n));
}

/** The k for which x / 2ᵏ lies between about √½ and √2. */
function exponentOf(x: number): number {
  if (x < 1e-300) return exponentOf(scaled(x, 100)) - 100;
  bits.setFloat64(0, x);
  return ((bits.getUint32(0) + 0x95f64) >>> 20) - 1023;
}

/** x 2ᵏ, in two steps, since 2ᵏ may be out of range when the answer is not. */
function scaled(x: number, k: number): number {
  return x * powerOfTwo(k >> 1) * powerOfTwo(k - (k >> 1));
}

function powerOfTwo(k: number): number {
  bits.setUint32(0, (k + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

function polynomial(coefficients: readonly number[], x: number): number {
  let value = 0;
  for (let power = coefficients.length - 1; power >= 0; power--) value = coefficients[power] + x * value;
  return value;
}

/** Exact, after Knuth. */
function sum(a: number, b: number): Pair {
  const rounded = a + b;
  const ofB = rounded - a;
  return [rounded, a - (rounded - ofB) + (b - ofB)];
}

/** Exact, after Dekker. */
function product(a: number, b: number): Pair {
  const [aHigh, bHigh] = [upperHalf(a), upperHalf(b)];
  const [aLow, bLow] = [a - aHigh, b - bHigh];
  return [a * b, aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow];
}

function upperHalf(x: number): number {
  const spread = x * 134_217_729;
  return spread - (spread - x);
}

function quotient([a, aTail]: Pair, [b, bTail]: Pair): Pair {
  const rounded = a / b;
  const [high, low] = product(rounded, b);
  return [rounded, (a - high - low + aTail - rounded * bTail) / b];
}

/** As in `Math`, to within a few units of the last place, but with the same bits on every engine and processor. */
export const portableMath = Object.freeze({ exp, log, log1p, log2, log10, pow, sin, cos, tan, tanh, atanh });
