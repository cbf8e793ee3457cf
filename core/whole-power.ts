/** A power by repeated squaring. Unlike `Math.pow`, it gives the same bits on every version of Node. */
export function wholePower(base: number, exponent: number): number {
  let power = 1;
  for (let square = base, rest = exponent; rest > 0; square *= square, rest >>>= 1) if (rest & 1) power *= square;
  return power;
}
