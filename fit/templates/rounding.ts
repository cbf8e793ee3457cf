import { type Effort, type Fitter, move, restore, valuesOf } from "./fitter.ts";
import { exponentsIn, type Parameter, type Template } from "./template.ts";

const REFIT: Effort = { steps: 6, leastGain: 0.002 };
/** In variances: how far from a simple value an exponent may lie and still be taken for it. */
const PLAUSIBLE = 16;
/** After exponents have moved this far in all, the linear picture is drawn anew. */
const LINEAR_REACH = 0.25;

/** The simple values near an exponent, each with how unusual it is, in variances. */
function simpleValuesNear(value: number): [value: number, price: number][] {
  const whole = Math.round(value) + 0;
  return [
    [0, 0],
    [whole, Math.abs(whole)],
    [Math.sign(value), 1],
    [2 * Math.sign(value), 2],
    [Math.floor(value) + 0.5, 4 + Math.abs(value)],
    [Math.round(3 * value) / 3, 8 + 4 * Math.abs(value)],
    [Math.round(4 * value) / 4, 10 + 4 * Math.abs(value)],
  ];
}

/**
 * Fixes the exponents at simple values, the best known first, while the others make up for it (Babai's rounding).
 * Gives the error that is left.
 * @param force Whether to round also those that the rows place elsewhere, to halves.
 */
export function roundExponents(fitter: Fitter, template: Template, force: boolean): number {
  const { count, variation } = fitter.rows;
  const exponents = new Set<Parameter>(exponentsIn(template));
  let error = fitter.fit(template, REFIT);
  for (let hasMoved = true; hasMoved && error < Number.POSITIVE_INFINITY; ) {
    const linear = fitter.linearized(template);
    const { parameters } = linear;
    const solution = fitter.equationsOf(linear);
    const open = [...parameters.keys()].filter((place) => exponents.has(parameters[place]));
    for (const place of parameters.keys()) if (linear.owners[place] && !solution.has(place)) solution.enter(place);
    for (const place of open) solution.enter(place);
    const noise = Math.max(error / Math.max(1, count - parameters.length), (1e-16 * variation) / count);
    const variance = (place: number): number => (solution.has(place) ? noise * solution.varianceOf(place) : 0);
    let reach = 0;
    hasMoved = false;
    while (open.length > 0 && reach < LINEAR_REACH) {
      const place = open.reduce((best, other) => (variance(other) < variance(best) ? other : best));
      open.splice(open.indexOf(place), 1);
      const parameter = parameters[place];
      const estimate = parameter.value + solution.weightOf(place);
      // One that has not entered is redundant: the others can make up for any value of it.
      const doubt = solution.has(place) ? variance(place) : 1;
      const options = simpleValuesNear(estimate)
        .slice(0, force ? 5 : undefined)
        .map(([value, price]) => ({ value, price, miss: ((value - estimate) * (value - estimate)) / doubt }));
      const best = options.reduce((a, b) => (b.miss + b.price < a.miss + a.price ? b : a));
      if (!force && !(best.miss < PLAUSIBLE)) continue;
      const change = best.value - parameter.value;
      reach += Math.abs(change);
      if (solution.has(place)) {
        solution.shiftTarget(place, -change);
        solution.leave(place);
      }
      parameter.value = best.value;
      parameter.isFree = false;
      hasMoved = true;
    }
    if (!hasMoved) break;
    // The linear step is usually the better start, but it may leave the template's domain.
    const plain = fitter.errorOf(template);
    const start = valuesOf(parameters);
    const changes = parameters.map((_, place) => solution.weightOf(place));
    if (!(move(linear, changes) && fitter.errorOf(template) < plain)) restore(parameters, start);
    error = fitter.fit(template, REFIT);
  }
  return error;
}
