import { twoOverPiTo } from "../../../core/math.ts";
import {
  FRACTION_BITS,
  POWERS_OF_TWO,
  QUADRANT_SERIES,
  SERIES_LENGTH,
  TWO_OVER_PI,
  TWO_OVER_PI_BITS,
} from "./layout.ts";

/** Writes the numbers that the kernel looks up. Only exact or correctly rounded arithmetic goes into them. */
export function writeTables(memory: ArrayBuffer): void {
  new Uint8Array(memory, TWO_OVER_PI).set(twoOverPi());
  new Float64Array(memory, QUADRANT_SERIES).set(quadrantSeries());
  new Float64Array(memory, POWERS_OF_TWO).set(powersOfTwo());
}

/** The bytes of 2/π, least significant first. */
function twoOverPi(): number[] {
  const bits = twoOverPiTo(TWO_OVER_PI_BITS);
  return Array.from({ length: TWO_OVER_PI_BITS / 8 }, (_, byte) => Number((bits >> BigInt(8 * byte)) & 255n));
}

/** For each pair of quadrants, side by side: the leading term's slope and intercept, then the Taylor coefficients. */
function quadrantSeries(): number[] {
  const quadrants = [0, 1, 2, 3].map((quadrant) => {
    const sign = quadrant < 2 ? 1 : -1;
    const isSine = quadrant % 2 === 0;
    const series = isSine ? [sign, -0] : [0, sign];
    for (let power = isSine ? 3 : 2, divisor = 1; series.length < SERIES_LENGTH; power += 2) {
      divisor *= -power * (power - 1);
      series.push(1 / divisor);
    }
    return series;
  });
  return quadrants.flatMap((second) => quadrants.flatMap((first) => first.flatMap((value, at) => [value, second[at]])));
}

/** 2ᶠ for each fraction f, in fixed point from repeated square roots, so that each is rounded only once. */
function powersOfTwo(): number[] {
  const one = 1n << 96n;
  let root = 2n * one;
  for (let bit = 0; bit < FRACTION_BITS; bit++) {
    const square = root * one;
    for (let newtonStep = 0; newtonStep < 8; newtonStep++) root = (root + square / root) / 2n;
  }
  const powers = [one];
  while (powers.length < 2 ** FRACTION_BITS) powers.push((powers[powers.length - 1] * root) / one);
  return powers.map((power) => Number(power) / Number(one));
}
