import type { Node } from "../../core/program/forest.ts";
import { withPowersCollected } from "../algebra/products.ts";
import type { FormulaSpace } from "../search/space.ts";
import { Constants, type Estimate, estimatedIn, exponentFlags } from "./constants.ts";
import { type Loss, ROUNDING, tunedUnder } from "./loss.ts";
import type { Sample } from "./sample.ts";
import { digitsOf, simpleNumberNear } from "./simple-numbers.ts";

const THOROUGH = { passes: 20, leastGain: 1e-5, rounds: 12 };
// In rows' worth of error, which is χ².
/** Rounding then moves a constant by about half of its standard error at most. */
const ROUNDING_ALLOWANCE = 0.3;
/** A constant this near to 0 or 1, or an exponent this near to a half, is also tried as just that. */
const SNAPPING_ALLOWANCE = 9;
/** A longer formula is no law, and its constants are left as they are. */
const LONGEST_SNAPPED = 40;
/** Fewer digits match some multiple of π by chance. */
const DIGITS_FOR_A_SIMPLE_NUMBER = 6;
/** A standard error, as a share of its constant. */
const PRECISE = 0.005;
/** A standard error. With a larger one, some third or sixth often lies within reach by chance. */
const PRECISE_FOR_THIRDS = 0.002;
const MOST_DIGITS = 17;

/** Readies a formula for people: tuned to the end, and with only the digits that matter. It may give a plainer one too. */
export function polished(space: FormulaSpace, loss: Loss, sample: Sample, start: Node): Node[] {
  const { forest, algebra } = space;
  const simpler = algebra.simplified(start);
  const [tuned, rows] = tunedUnder(space, loss, sample, start, { ...THOROUGH, maxSize: forest.size(start) });
  const polish = new Polish(space, rows);
  const asItIs = polish.fitted(polish.errorOf(simpler) < 2 * polish.errorOf(start) + polish.floor ? simpler : start);
  const retuned = polish.fitted(tuned);
  const best = retuned.error < 0.999 * asItIs.error - polish.floor ? retuned : asItIs;
  const plain = forest.size(asItIs.root) <= LONGEST_SNAPPED ? polish.snapped(asItIs) : best;
  return [...new Set([best, plain])].map((estimate) => polish.rounded(estimate));
}

class Polish {
  /** An error under this is rounding. */
  readonly floor: number;
  private readonly space: FormulaSpace;
  private readonly constants: Constants;
  private readonly rows: number;

  constructor(space: FormulaSpace, sample: Sample) {
    this.space = space;
    this.constants = new Constants(space, sample);
    this.rows = sample.target.length;
    const squares = sample.scaledTarget.reduce((sum, value) => sum + value * value, 0);
    this.floor = ROUNDING * (sample.variation + 1e-5 * squares);
  }

  errorOf(root: Node): number {
    return this.constants.errorOf(root);
  }

  /** Ones that are there already stay. */
  fitted(root: Node): Estimate {
    const values = this.space.syntax.constantsIn(root);
    const free = estimatedIn(this.space.syntax, root).filter((place) => Math.abs(values[place]) !== 1);
    return this.constants.fitted(root, free);
  }

  /** Sets constants to the plainest values that the rows allow, the likeliest first, while the others make up for it. */
  snapped(start: Estimate): Estimate {
    const { space, constants } = this;
    const { root, free, error } = start;
    if (!Number.isFinite(error)) return start;
    const values = space.syntax.constantsIn(root);
    const isExponent = exponentFlags(space.syntax, root);
    const solution = constants.linearized(root, free);
    const allowed = this.allowing(start, SNAPPING_ALLOWANCE);
    const options = free
      .flatMap((place) => {
        const value = values[place];
        const variance = solution.has(place) ? solution.varianceOf(place) : 1 / (allowed - error);
        const plain = plainValuesNear(
          value,
          isExponent[place],
          Math.sqrt((variance * (allowed - error)) / SNAPPING_ALLOWANCE),
        );
        return plain.map((to, rank) => ({ place, to, rank, cost: ((to - value) * (to - value)) / variance }));
      })
      .filter(({ cost }) => cost < 4 * (allowed - error))
      .sort((a, b) => a.rank - b.rank || a.cost - b.cost);
    for (const { place, to } of options) {
      const step = solution.copy();
      if (step.has(place)) {
        step.shiftTarget(place, values[place] - to);
        step.leave(place);
      }
      const [moved, unmoved] = [1, 0].map((share) => constants.moved(root, step, share, values.with(place, to)));
      const others = free.filter((other) => other !== place);
      const next = constants.fitted(this.errorOf(moved) < this.errorOf(unmoved) ? moved : unmoved, others);
      if (!(next.error <= allowed)) continue;
      const simpler = this.simplified(next.root);
      return this.snapped(space.forest.size(simpler) < space.forest.size(root) ? this.fitted(simpler) : next);
    }
    return start;
  }

  /** Rounds the vaguest constant first, so that the others can make up for it. */
  rounded(start: Estimate): Node {
    const { space, constants } = this;
    let { root, error } = start;
    if (!Number.isFinite(error)) return root;
    let solution = constants.linearized(root, start.free);
    const first = space.syntax.constantsIn(root);
    const vagueness = (place: number): number =>
      solution.has(place) ? solution.varianceOf(place) / (first[place] * first[place]) : 0;
    for (const place of start.free.toSorted((a, b) => vagueness(b) - vagueness(a) || a - b)) {
      const values = space.syntax.constantsIn(root);
      const value = values[place];
      const allowed = this.allowing({ ...start, error }, ROUNDING_ALLOWANCE);
      const reach = solution.has(place)
        ? 1.5 * Math.sqrt((allowed - error) * solution.varianceOf(place))
        : Math.abs(value);
      for (const to of roundingsOf(value, reach)) {
        const step = solution.copy();
        if (step.has(place)) {
          step.shiftTarget(place, value - to - step.weightOf(place));
          for (const other of start.free)
            if (other !== place && step.has(other)) step.shiftTarget(other, -solution.weightOf(other));
          step.leave(place);
        }
        const shorter = constants.moved(root, step, Number(solution.has(place)), values.with(place, to));
        const found = this.errorOf(shorter);
        if (!space.bounds.staysSafe(root, shorter) || (!(found <= allowed) && to !== value)) continue;
        [root, error, solution] = [shorter, found, step];
        break;
      }
    }
    // A 0 or a 1 may now fall away, and what then merges may have grown digits again.
    const simpler = this.simplified(root);
    if (space.forest.size(simpler) < space.forest.size(root)) return this.rounded(this.fitted(simpler));
    // Fitting may have changed a sign, as in x − (−2).
    const digitsIn = (node: Node): number =>
      space.syntax.constantsIn(node).reduce((sum, value) => sum + digitsOf(value), 0);
    const isAsShort = space.forest.size(simpler) === space.forest.size(root) && digitsIn(simpler) <= digitsIn(root);
    return isAsShort ? simpler : this.unlessWorse(root, withPowersCollected(space.syntax, root));
  }

  private simplified(root: Node): Node {
    const simpler = this.unlessWorse(root, this.space.algebra.simplified(root));
    return this.unlessWorse(simpler, withPowersCollected(this.space.syntax, simpler));
  }

  private unlessWorse(root: Node, other: Node): Node {
    const isAsSafe = this.space.bounds.staysSafe(root, other);
    return isAsSafe && this.errorOf(other) <= 1.000001 * this.errorOf(root) + this.floor ? other : root;
  }

  private allowing({ error, free }: Estimate, rows: number): number {
    return error * (1 + rows / Math.max(1, this.rows - free.length)) + this.floor;
  }
}

/** The plainest first. A fraction is tried only where the rows are precise enough for a match to mean something. */
function plainValuesNear(value: number, isExponent: boolean, standardError: number): number[] {
  const nearest = (parts: number): number => Math.round(parts * value) / parts;
  const isPrecise = standardError < PRECISE * Math.abs(value);
  const isSmall = Math.abs(value) < 10;
  const thirds = isPrecise && isSmall && standardError < PRECISE_FOR_THIRDS ? [isExponent ? 3 : 6] : [];
  if (isExponent) return [1, 2, ...thirds].map(nearest);
  return [Math.sign(value), 0, ...(isPrecise && isSmall ? [1, 2, ...thirds].map(nearest) : [])];
}

/** Those within reach, from the plainest to the number itself. */
function roundingsOf(value: number, reach: number): number[] {
  const byDigits = Array.from({ length: MOST_DIGITS }, (_, index) => Number(value.toPrecision(index + 1)));
  const near = [...new Set([0, Math.sign(value), ...byDigits])].filter((to) => Math.abs(to - value) <= reach);
  const simple =
    digitsOf(near[0] ?? value) >= DIGITS_FOR_A_SIMPLE_NUMBER && simpleNumberNear(value, reach / Math.abs(value));
  return [...(simple ? [simple.value] : []), ...near, value];
}
