/** The standard normal's 97.5th percentile, which makes a 95% interval. */
export const Z_95 = 1.959963984540054;

/** The chance that a standard normal lies further from 0 than `z`. */
export function normalTails(z: number): number {
  const x = Math.abs(z);
  const density = Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
  if (x < 3) {
    let sum = 0;
    for (let odd = 1, term = x; sum + term > sum; odd += 2, term *= (x * x) / odd) sum += term;
    return 1 - 2 * density * sum;
  }
  // Far out, the series loses its digits to the subtraction, and Laplace's continued fraction converges fast.
  let fraction = x;
  for (let level = 100; level > 0; level--) fraction = x + level / fraction;
  return (2 * density) / fraction;
}

/** The chance that Student's t lies within ±√degrees · tan(angle): a finite series when the degrees are whole. */
function studentWithin(angle: number, degrees: number): number {
  const cosine = Math.cos(angle);
  const isOdd = degrees % 2 === 1;
  let sum = 0;
  let term = isOdd ? cosine : 1;
  for (let power = Number(isOdd); power < degrees - 1; power += 2) {
    sum += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum;
}

const known = new Map<number, number>();

/** The 97.5th percentile of Student's t, or NaN without a degree of freedom. */
export function student95(degrees: number): number {
  if (degrees < 1) return Number.NaN;
  if (!known.has(degrees)) {
    let angle = 0;
    for (let step = Math.PI / 4; step > Number.EPSILON; step /= 2) {
      if (studentWithin(angle + step, degrees) < 0.95) angle += step;
    }
    known.set(degrees, Math.sqrt(degrees) * Math.tan(angle));
  }
  return known.get(degrees) as number;
}
