import { add, both, choose, divide, get, less, locals, multiply, polynomial, set, subtract, type Wat } from "./wat.ts";

const TAN_EIGHTH_PI = Math.SQRT2 - 1;

/** The angle of the point (`run`, `rise`), neither of which is negative. Its operator must list `angleSubroutine`. */
export const angle = (rise: Wat, run: Wat): Wat => `(call $angle ${rise} ${run})`;

/** Turns the point back by 0, π/4 or π/2, which leaves a slope r of at most tan(π/8), for the Taylor series. */
export function angleSubroutine(): Wat {
  const LOCALS = "isLow isHigh r z z2 z4 z8";
  const [rise, run, isLow, isHigh, r, z, z2, z4, z8] = `rise run ${LOCALS}`.split(" ").map(get);
  const byOctant = (low: Wat, middle: Wat, high: Wat): Wat => choose(isLow, low, choose(isHigh, high, middle));
  const coefficients = Array.from({ length: 20 }, (_, term) => both((term % 2 ? 1 : -1) / (2 * term + 3)));
  const series = multiply(z, polynomial(coefficients, [z, z2, z4, z8, multiply(z8, z8)]));
  return `(func $angle (param $rise v128) (param $run v128) (result v128) ${locals("v128", LOCALS)}
    ${set("isLow", less(rise, multiply(run, both(TAN_EIGHTH_PI))))}
    ${set("isHigh", less(run, multiply(rise, both(TAN_EIGHTH_PI))))}
    ${set("r", divide(byOctant(rise, subtract(rise, run), subtract(both(0), run)), byOctant(run, add(rise, run), rise)))}
    ${set("z", multiply(r, r))}
    ${set("z2", multiply(z, z))}
    ${set("z4", multiply(z2, z2))}
    ${set("z8", multiply(z4, z4))}
    ${add(byOctant(both(0), both(Math.PI / 4), both(Math.PI / 2)), add(r, multiply(r, series)))})`;
}
