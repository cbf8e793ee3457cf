import { exp } from "../../core/math.ts";
import {
  addMultiple,
  dot,
  innerProducts,
  mapped,
  multiplied,
  Scratch,
} from "../../problems/regression/kernel/columns.ts";
import { exponential, logOfMagnitudeOrZero } from "../../problems/regression/kernel/exp-log.ts";
import { LeastSquares } from "../tuning/least-squares.ts";
import type { Rows } from "./rows.ts";
import { EXP } from "./shapes.ts";
import type { Parameter, Product, Template } from "./template.ts";

const FIRST_DAMPING = 1e-3;
const LEAST_DAMPING = 1e-14;
const MOST_DAMPING = 100;
const MOST_CORRECTIONS = 4;
/** As a share of the target's variation. */
const ROUNDING = 1e-27;
/** Beyond this, a power only imitates an exponential or a step. */
const LARGEST_EXPONENT = 14;
/** What handling a column costs, beside its rows. */
const OVERHEAD_ROWS = 80;

export interface Effort {
  readonly steps: number;
  /** Fitting ends once a few steps in a row have each removed less than this share of the error. */
  readonly leastGain: number;
}

interface ProductTrace {
  readonly product: Product;
  readonly value: Float64Array;
  readonly factors: readonly FactorTrace[];
}

interface FactorTrace {
  readonly argument: SumTrace;
  readonly log: Float64Array;
  /** Of the logarithm, by the argument. */
  readonly slope: Float64Array;
}

interface SumTrace {
  readonly sum: Template;
  readonly value: Float64Array;
  readonly products: readonly ProductTrace[];
}

/** A template near its present numbers. The columns are good until the fitter is next used. */
export interface Linearization {
  readonly parameters: readonly Parameter[];
  /** The scaled output's derivative by each parameter. That by a coefficient is for a relative change. */
  readonly columns: readonly Float64Array[];
  readonly residuals: Float64Array;
  /** The scaled output's derivative by each sum, and by each product's logarithm. */
  readonly slopes: ReadonlyMap<Template | Product, Float64Array>;
  /** The product of each parameter that is a coefficient. */
  readonly owners: readonly (Product | undefined)[];
  /** Whether each parameter is the coefficient of an outermost term. */
  readonly isLinear: readonly boolean[];
}

/** Fits templates' numbers to some rows, by Levenberg–Marquardt. */
export class Fitter {
  readonly rows: Rows;
  /** Roughly the arithmetic operations so far, by which a search is rationed. */
  work = 0;
  private readonly scratch: Scratch;
  private residuals: Float64Array;

  constructor(rows: Rows) {
    this.rows = rows;
    this.scratch = new Scratch(rows.count);
    this.residuals = rows.target;
  }

  /** Counts so many passes over the rows. */
  charge(passes: number): void {
    this.work += passes * (this.rows.count + OVERHEAD_ROWS);
  }

  /** Good until the fitter is next used. */
  valuesOf(template: Template): Float64Array {
    this.scratch.reset();
    return this.sum(template).value;
  }

  errorOf(template: Template): number {
    this.scratch.reset();
    return this.traced(template)[1];
  }

  /** Changes the template's free numbers, and gives its squared error: infinite if it has no value in some row. */
  fit(template: Template, { steps, leastGain }: Effort): number {
    this.scratch.reset();
    let [trace, error] = this.traced(template);
    let damping = FIRST_DAMPING;
    const floor = ROUNDING * this.rows.variation;
    for (let step = 0, slow = 0; step < steps && slow < 3 && error > floor && Number.isFinite(error); step++) {
      const linear = this.differentiated(trace);
      const equations = this.equationsOf(linear);
      const start = valuesOf(linear.parameters);
      const before = error;
      for (; !(error < before); damping *= 10) {
        restore(linear.parameters, start);
        if (damping > MOST_DAMPING) return before;
        const solution = equations.copy();
        for (let place = 0; place < start.length; place++)
          if (!linear.isLinear[place]) solution.enter(place, damping, equations);
        this.work += (start.length * start.length * start.length) / 2;
        if (!(before - solution.error > 1e-7 * before) && damping > FIRST_DAMPING) return before;
        error = this.stepped(template, linear, solution, before);
      }
      damping = Math.max(damping / 100, LEAST_DAMPING);
      slow = before - error < leastGain * before ? slow + 1 : 0;
      this.scratch.reset();
      [trace] = this.traced(template);
    }
    return error;
  }

  /**
   * Takes a step, and then corrects it with the same Jacobian while that helps. A good template lies at the end of a
   * narrow, curved valley, which straight steps could follow only by inches.
   */
  private stepped(template: Template, linear: Linearization, solution: LeastSquares, before: number): number {
    const { parameters, columns } = linear;
    const mark = this.scratch.lent;
    let changes = parameters.map((_, place) => solution.weightOf(place));
    let least = Number.POSITIVE_INFINITY;
    for (let corrections = 0; ; corrections++) {
      const start = valuesOf(parameters);
      this.scratch.reset(mark);
      const error = move(linear, changes) ? this.traced(template)[1] : Number.POSITIVE_INFINITY;
      if (!(error < least)) {
        restore(parameters, start);
        return least;
      }
      const isAsPromised = before - error > 0.8 * (before - solution.error);
      if (isAsPromised || corrections === MOST_CORRECTIONS || error > 0.7 * least) return error;
      least = error;
      changes = solution.weightsFor(columns.map((column) => dot(column, this.residuals)));
      this.charge(columns.length);
    }
  }

  linearized(template: Template): Linearization {
    this.scratch.reset();
    return this.differentiated(this.traced(template)[0]);
  }

  /** The least squares for the parameters' changes, in which the linear ones have entered. */
  equationsOf({ columns, residuals, isLinear }: Linearization): LeastSquares {
    this.charge((columns.length * columns.length) / 8);
    const equations = new LeastSquares(columns.length + 1, innerProducts([...columns, residuals]));
    for (let place = 0; place < columns.length; place++) if (isLinear[place]) equations.enter(place);
    return equations;
  }

  private traced(template: Template): [SumTrace, number] {
    const { target, scales } = this.rows;
    const trace = this.sum(template);
    const residuals = this.scratch.take();
    for (let row = 0; row < target.length; row++) residuals[row] = scales[row] * (target[row] - trace.value[row]);
    this.residuals = residuals;
    const error = dot(residuals, residuals);
    return [trace, Number.isNaN(error) ? Number.POSITIVE_INFINITY : error];
  }

  private sum(sum: Template): SumTrace {
    const products = sum.map((product) => this.product(product));
    if (products.length === 1) return { sum, value: products[0].value, products };
    const value = this.scratch.take().fill(0);
    for (const product of products) addMultiple(value, 1, product.value);
    return { sum, value, products };
  }

  private product(product: Product): ProductTrace {
    const { scratch } = this;
    const { logs, signs } = this.rows;
    const { coefficient, powers } = product;
    const scale = scratch.take().fill(coefficient.value);
    if (powers.length === 0 && product.factors.length === 0) return { product, value: scale, factors: [] };
    const exponent = scratch.take().fill(0);
    for (let column = 0; column < powers.length; column++) {
      const sign = signs[column];
      if (powers[column].value !== 0) addMultiple(exponent, powers[column].value, logs[column]);
      if (sign && powers[column].isOdd) multiplied(scale, sign, scale);
    }
    const factors = product.factors.map(({ shape, argument: sum, power }): FactorTrace => {
      const argument = this.sum(sum);
      const slope = scratch.take();
      if (shape === EXP) {
        addMultiple(exponent, power.value, argument.value);
        return { argument, log: argument.value, slope: slope.fill(power.value) };
      }
      const log = scratch.take();
      shape.compute(argument.value, log, slope);
      const { value, isOdd } = power;
      for (let row = 0; row < log.length; row++) {
        slope[row] = log[row] === 0 ? 0 : (value * slope[row]) / log[row];
        if (log[row] === 0) log[row] = 1e-20;
        else if (isOdd && log[row] < 0) scale[row] = -scale[row];
      }
      addMultiple(exponent, value, mapped(logOfMagnitudeOrZero, log, log));
      return { argument, log, slope };
    });
    this.charge(6 + powers.length + 14 * factors.length);
    return { product, value: multiplied(scale, mapped(exponential, exponent, exponent), scale), factors };
  }

  private differentiated(trace: SumTrace): Linearization {
    const { scratch, rows } = this;
    const parameters: Parameter[] = [];
    const columns: Float64Array[] = [];
    const owners: (Product | undefined)[] = [];
    const slopes = new Map<Template | Product, Float64Array>();
    const add = (parameter: Parameter, column: Float64Array, owner?: Product): void => {
      parameters.push(parameter);
      columns.push(column);
      owners.push(owner);
    };
    const descend = ({ sum, products }: SumTrace, slope: Float64Array): void => {
      slopes.set(sum, slope);
      for (const { product, value, factors } of products) {
        const share = multiplied(slope, value, scratch.take());
        slopes.set(product, share);
        if (product.coefficient.isFree) add(product.coefficient, share, product);
        product.powers.forEach((power, column) => {
          if (power.isFree) add(power, multiplied(share, rows.logs[column], scratch.take()));
        });
        factors.forEach(({ argument, log, slope }, place) => {
          const { power } = product.factors[place];
          if (power.isFree) add(power, multiplied(share, log, scratch.take()));
          descend(argument, multiplied(share, slope, scratch.take()));
        });
      }
    };
    descend(trace, rows.scales);
    this.charge(2 * columns.length);
    const isLinear = owners.map((owner) => owner !== undefined && trace.sum.includes(owner));
    return { parameters, columns, residuals: this.residuals, slopes, owners, isLinear };
  }
}

export const valuesOf = (parameters: readonly Parameter[]): number[] => parameters.map(({ value }) => value);

export function restore(parameters: readonly Parameter[], values: readonly number[]): void {
  for (let place = 0; place < values.length; place++) parameters[place].value = values[place];
}

/** False if it leads too far. */
export function move({ parameters, owners, isLinear }: Linearization, changes: readonly number[]): boolean {
  return parameters.every((parameter, place) => {
    const [owner, change, { value }] = [owners[place], changes[place], parameter];
    if (!owner) parameter.value += change;
    // A power law is straight in the logarithm of its coefficient, but only a plain step can change a sign.
    else
      parameter.value *=
        owner.powers.length > 0 && Math.abs(change) < (isLinear[place] ? 0.9 : 2) ? exp(change) : 1 + change;
    return owner !== undefined || Math.abs(parameter.value) <= Math.max(LARGEST_EXPONENT, Math.abs(value));
  });
}
