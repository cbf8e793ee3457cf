import type { Random } from "../../core/random.ts";
import {
  addMultiple,
  dot,
  innerProducts,
  largest,
  mapped,
  multiplied,
} from "../../problems/regression/kernel/columns.ts";
import { exponential } from "../../problems/regression/kernel/exp-log.ts";
import { cosine, sine } from "../../problems/regression/kernel/sine.ts";
import { LeastSquares } from "../tuning/least-squares.ts";
import type { Fitter } from "./fitter.ts";
import { zeroExponents } from "./rows.ts";
import { monomial, wavesOf } from "./screening.ts";
import { ASIN, BRACKET, LOG, type Shape } from "./shapes.ts";
import { copyOf, type Factor, factor, powerLaw, type Template } from "./template.ts";

const MOST_TERMS = 6;
/** More are taken at first, as an early choice is often made needless by later ones. */
const SELECTED = 16;
const LARGEST_POOL = 300;
const STEPS = [
  [1, 2],
  [1, 2, 3],
  [1, -1],
  [1, -1, 2, -2],
  [1, 0.5, 2],
  [1, 0.5],
];

/** The target is `shape(sum)` to this power. */
interface Link {
  readonly shape: Shape;
  readonly power: number;
  /** What the sum must then be. */
  readonly wanted: Float64Array;
  /** The target's derivative by the sum. */
  readonly slopes: Float64Array;
}

/** Writes y, 1/y, y², 1/y², sin y or eʸ as a short sum of monomials, by stepwise linear least squares. */
export class SparseSums {
  private readonly fitter: Fitter;
  private readonly links: readonly Link[];
  private readonly waves: ReturnType<typeof wavesOf>;

  constructor(fitter: Fitter, shapes: readonly Shape[]) {
    const { target } = fitter.rows;
    const hasOneSign = target.every((y) => y > 0) || target.every((y) => y < 0);
    const isPositive = hasOneSign && target[0] > 0;
    const [cosines, powers] = [mapped(cosine, target), mapped(exponential, target)];
    this.fitter = fitter;
    this.waves = wavesOf(fitter.rows, shapes);
    const of = (value: (y: number) => number): Float64Array => target.map(value);
    const arcSlopes = cosines.map((cosine) => 1 / Math.max(cosine, 0.1));
    this.links = [
      { shape: BRACKET, power: 1, wanted: target, slopes: of(() => 1) },
      hasOneSign && { shape: BRACKET, power: -1, wanted: of((y) => 1 / y), slopes: of((y) => y * y) },
      isPositive && { shape: BRACKET, power: 0.5, wanted: of((y) => y * y), slopes: of((y) => 0.5 / y) },
      isPositive && { shape: BRACKET, power: -0.5, wanted: of((y) => 1 / (y * y)), slopes: of((y) => (y * y * y) / 2) },
      largest(target) <= Math.PI / 2 && { shape: ASIN, power: 1, wanted: mapped(sine, target), slopes: arcSlopes },
      largest(target) < 10 && { shape: LOG, power: 1, wanted: powers, slopes: powers.map((power) => 1 / power) },
    ].flatMap((option) => (option && shapes.includes(option.shape) ? [option] : []));
  }

  /**
   * Picks a link, a factor common to all terms and a pool of small monomials at random, and gives the best sum of those.
   * @param typical The exponents of the best single power law.
   */
  tried(random: Random, typical: readonly number[]): Template | undefined {
    const { fitter } = this;
    const { rows } = fitter;
    const link = random.chance(0.25) ? this.links[0] : random.pick(this.links);
    const scales = multiplied(link.slopes, rows.scales, new Float64Array(rows.count));
    const wanted = multiplied(scales, link.wanted, new Float64Array(rows.count));
    // A column that is a factor of the whole law shows a clean exponent.
    const tolerance = 0.25 * random.float();
    const common = typical.map((exponent) => {
      const half = Math.round(2 * exponent) / 2;
      return Math.abs(half - exponent) < tolerance && (Number.isInteger(half) || random.chance(0.3))
        ? half / link.power + 0
        : 0;
    });
    const monomials = smallMonomials(random, common);
    const room = random.chance(0.5) ? (2 * LARGEST_POOL) / monomials.length - 1 : 0;
    const waves = this.waves.filter(() => random.chance(Math.min(1, room / this.waves.length)));
    const pool = monomials.flatMap((exponents) => {
      const values = monomial(rows, exponents);
      multiplied(values, scales, values);
      const waved = waves.map((wave) => ({
        exponents,
        factors: [wave.factor],
        values: multiplied(values, wave.values, values.slice()),
      }));
      return [{ exponents, factors: [] as Factor[], values }, ...waved];
    });
    const chosen = forwardSelection(
      pool.map(({ values }) => values),
      wanted,
    ).map((place) => pool[place]);
    fitter.charge(pool.length * (10 + chosen.length));

    const solution = new LeastSquares(
      chosen.length + 1,
      innerProducts([...chosen.map(({ values }) => values), wanted]),
    );
    for (const place of chosen.keys()) solution.enter(place);
    let kept = [...chosen.keys()].filter((place) => solution.has(place));
    while (kept.length > 1) {
      const weakest = kept.reduce((a, b) => (solution.worthOf(b) < solution.worthOf(a) ? b : a));
      if (
        kept.length <= MOST_TERMS &&
        solution.worthOf(weakest) > Math.max(solution.error / 2, 1e-12 * dot(wanted, wanted))
      )
        break;
      solution.leave(weakest);
      kept = kept.filter((place) => place !== weakest);
    }
    if (kept.length === 0) return undefined;
    const sum = copyOf(
      kept.map((place) => powerLaw(solution.weightOf(place), chosen[place].exponents, chosen[place].factors)),
    );
    if (link.shape === BRACKET && link.power === 1) return sum;
    return [powerLaw(1, zeroExponents(rows), [factor(link.shape, sum, link.power)])];
  }
}

/** The common exponents, changed in up to three columns. */
function smallMonomials(random: Random, common: readonly number[]): number[][] {
  const steps = random.pick(STEPS);
  const open = [...common.keys()].filter((column) => common[column] === 0 || random.chance(0.2));
  const found = [[...common]];
  let latest = [{ exponents: [...common], last: -1 }];
  for (let changed = 0; changed < 4; changed++) {
    latest = latest.flatMap(({ exponents, last }) =>
      open
        .filter((column) => column > last)
        .flatMap((column) =>
          steps.map((step) => ({ exponents: exponents.with(column, common[column] + step), last: column })),
        ),
    );
    if (found.length + latest.length > LARGEST_POOL) break;
    found.push(...latest.map(({ exponents }) => exponents));
  }
  return found;
}

/** Orthogonal least squares: takes the column that removes most error, again and again. Gives their places. */
function forwardSelection(columns: readonly Float64Array[], target: Float64Array): number[] {
  const residuals = target.slice();
  const squares = columns.map((column) => dot(column, column));
  const novel = squares.slice();
  const along = columns.map((column) => dot(column, residuals));
  const basis: Float64Array[] = [];
  const chosen: number[] = [];
  while (
    chosen.length < Math.min(SELECTED, target.length / 3) &&
    dot(residuals, residuals) > 1e-18 * dot(target, target)
  ) {
    const gains = along.map(
      (product, place) => (novel[place] > 1e-10 * squares[place] ? (product * product) / novel[place] : 0) || 0,
    );
    const best = gains.indexOf(Math.max(...gains));
    if (!(gains[best] > 0)) break;
    const unit = columns[best].slice();
    for (const earlier of basis) addMultiple(unit, -dot(earlier, unit), earlier);
    const length = Math.sqrt(dot(unit, unit));
    for (let row = 0; row < unit.length; row++) unit[row] /= length;
    const removed = dot(unit, residuals);
    addMultiple(residuals, -removed, unit);
    for (const [place, column] of columns.entries()) {
      const share = dot(unit, column);
      novel[place] -= share * share;
      along[place] -= share * removed;
    }
    basis.push(unit);
    chosen.push(best);
  }
  return chosen;
}
