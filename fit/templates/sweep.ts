import { exp, log, pow } from "../../core/math.ts";
import {
  addMultiple,
  dot,
  innerProducts,
  largest,
  mapped,
  multiplied,
} from "../../problems/regression/kernel/columns.ts";
import { logOfMagnitudeOrZero } from "../../problems/regression/kernel/exp-log.ts";
import { LeastSquares } from "../tuning/least-squares.ts";
import type { Fitter } from "./fitter.ts";
import { monomial } from "./screening.ts";
import { ASIN, BRACKET, EXP, LOG, type Shape } from "./shapes.ts";
import { copyOf, type Factor, factor, one, powerLaw, type Template } from "./template.ts";

/** The powers of the monomial that are tried as an argument. */
const MULTIPLES = [1, -1, 2, -2];
const SIMPLE_POWERS = [1, -1, 0.5, -0.5, 2, -2];
/** Multiples of 1 over the argument's largest value. */
const SCALES = [0.1, 0.25, 0.5, 0.75, 0.92, 1.3, 2, 3.2, 5, 8, 14, 30];
const REFINEMENTS = 6;
const REFINED = 30;
/** In nats. */
const PRICE = { node: 1.5, number: 6, freeExponents: 25 };

/** A factor but for the number inside it. */
interface Form {
  readonly shape: Shape;
  readonly exponents: readonly number[];
  readonly values: Float64Array;
  readonly sign: number;
  /** The number that is 1 in the table's own units. */
  readonly natural: number;
}

interface Trial {
  readonly form: Form;
  readonly scale: number;
  /** With all exponents free. */
  readonly error: number;
  /** A description length. */
  readonly cost: number;
  readonly power: number;
  /** The logarithm of the product's coefficient, then its exponents. */
  readonly weights: readonly number[];
}

/**
 * Tries every shape of one monomial as a further factor of an outermost product. In logarithms the product's
 * coefficient and exponents and the factor's power are all linear, so only the number inside has to be searched.
 */
export class Sweep {
  private readonly fitter: Fitter;
  private readonly template: Template;
  private readonly place: number;
  /** What turns a miss in the logarithm into a scaled miss in the target. */
  private readonly weights: Float64Array;
  private readonly wanted: Float64Array;
  /** The logarithms that the product's numbers multiply, then the slopes by the other products' numbers. */
  private readonly columns: Float64Array[];
  private readonly own: number;
  private readonly products: number[];
  private readonly line: LeastSquares;
  private readonly buffers: Float64Array[];

  /** @param place The product's, in the template. */
  constructor(fitter: Fitter, template: Template, place: number) {
    const { count, scales, target, logs } = fitter.rows;
    const product = template[place];
    const others = template.toSpliced(place, 1);
    const wanted = target.slice();
    addMultiple(wanted, -1, fitter.valuesOf(others));
    const weights = wanted.map((value, row) => Math.abs(value) * scales[row]);
    const logOf = (values: Float64Array): Float64Array => mapped(logOfMagnitudeOrZero, values);
    const ofFactors = product.factors.map((inner) => logOf(fitter.valuesOf([powerLaw(1, [], [inner])])));
    const own = [...logs, ...ofFactors].map((column) => multiplied(weights, column, new Float64Array(count)));
    this.columns = [
      weights,
      ...own,
      ...fitter.linearized(others).columns.map((column) => column.map((value, row) => Math.sign(wanted[row]) * value)),
    ];
    this.wanted = multiplied(logOf(wanted), weights, wanted);
    this.products = innerProducts([...this.columns, this.wanted]);
    this.line = new LeastSquares(this.columns.length + 1, this.products.slice());
    for (const column of this.columns.keys()) this.line.enter(column);
    for (const [column, values] of this.columns.entries())
      addMultiple(this.wanted, -this.line.weightOf(column), values);
    this.fitter = fitter;
    this.template = template;
    this.place = place;
    this.weights = weights;
    this.own = own.length + 1;
    this.buffers = [0, 1, 2].map(() => new Float64Array(count));
  }

  /** The most promising templates first, each with its squared error in this approximation. */
  best(shapes: readonly Shape[], direction: readonly number[], count: number): [Template, number][] {
    const { rows } = this.fitter;
    const grids = MULTIPLES.flatMap((multiple) => {
      const exponents = direction.map((exponent) => multiple * exponent + 0);
      const values = monomial(rows, exponents);
      const natural = exponents.reduce((all, exponent, column) => all * pow(rows.units[column], exponent), 1);
      const most = largest(values);
      return shapes.flatMap((shape) => {
        const scales = shape === EXP || shape === LOG ? [1 / most] : SCALES.map((scale) => scale / most);
        const inRange = [...scales, natural].filter((scale) => scale * most < (shape === ASIN ? 1 : 100));
        return (shape === BRACKET ? [1, -1] : [1]).map((sign) =>
          inRange.map((scale) => this.tried({ shape, exponents, values, sign, natural }, scale)),
        );
      });
    });
    const least = (trials: Trial[]): Trial => trials.reduce((a, b) => (b.error < a.error ? b : a));
    grids.sort((a, b) => least(a).error - least(b).error);
    for (const trials of grids.slice(0, REFINED)) if (trials.length > 2) this.refine(trials);
    return grids
      .map((trials) => trials.reduce((a, b) => (b.cost < a.cost ? b : a)))
      .filter(({ cost }) => Number.isFinite(cost))
      .sort((a, b) => a.cost - b.cost)
      .slice(0, count)
      .map((trial) => [this.templateOf(trial), trial.error]);
  }

  /** Adds trials where a parabola through the best one and its neighbours is lowest. */
  private refine(trials: Trial[]): void {
    for (let step = 0; step < REFINEMENTS; step++) {
      trials.sort((a, b) => a.scale - b.scale);
      const best = trials.reduce((most, { error }, place) => (error < trials[most].error ? place : most), 0);
      const middle = Math.max(1, Math.min(best, trials.length - 2));
      const [a, b, c] = trials.slice(middle - 1, middle + 2);
      const [left, right] = [(b.scale - a.scale) * (b.error - c.error), (b.scale - c.scale) * (b.error - a.error)];
      const vertex = b.scale - ((b.scale - a.scale) * left - (b.scale - c.scale) * right) / (2 * (left - right));
      const far = best === middle ? (c.scale - b.scale > b.scale - a.scale ? c : a) : b;
      const isInside = vertex > a.scale && vertex < c.scale && step % 3 !== 1;
      trials.push(this.tried(b.form, isInside ? vertex : (2 * trials[best].scale + far.scale) / 3));
    }
  }

  private tried(form: Form, scale: number): Trial {
    const { shape, values, sign, natural, exponents } = form;
    const { line, columns, own, products } = this;
    const { count } = this.fitter.rows;
    const [argument, column, slope] = this.buffers;
    const shift = shape === BRACKET ? 1 : 0;
    const inner = shape === LOG ? natural : sign * scale;
    for (let row = 0; row < count; row++) argument[row] = shift + inner * values[row];
    if (shape === EXP) column.set(argument);
    else {
      shape.compute(argument, column, slope);
      mapped(logOfMagnitudeOrZero, column, column);
    }
    multiplied(column, this.weights, column);
    const along = columns.map((other) => dot(other, column));
    const taken = line.weightsFor(along);
    const whole = dot(column, column);
    const novel = along.reduce((rest, product, place) => rest - product * taken[place], whole);
    const gain = dot(column, this.wanted);
    const rest = dot(this.wanted, this.wanted);
    this.fitter.charge(16 + columns.length);
    const fitted = shape === EXP ? gain / novel : shape.hasPower ? Math.max(-4, Math.min(gain / novel, 4)) : 1;
    const errorAt = (exponent: number): number =>
      Math.max(rest - 2 * exponent * gain + exponent * exponent * novel, 1e-15 * rest);
    const weightsAt = (exponent: number): number[] =>
      taken.slice(0, own).map((share, place) => line.weightOf(place) - exponent * share);
    const error = novel > 1e-13 * whole ? errorAt(fitted) : Number.POSITIVE_INFINITY;
    const nodes = exponents.reduce((sum, exponent) => sum + 2 * Math.abs(Math.sign(exponent)), shape.nodes);
    const price =
      PRICE.node * (nodes + (exponents.some((exponent) => Math.abs(exponent) === 1) ? 0 : 1)) +
      (scale === natural || shape === LOG ? 0 : PRICE.number);
    let best = {
      form,
      scale,
      error,
      power: fitted,
      weights: weightsAt(fitted),
      cost: (count / 2) * log(error) + price + PRICE.freeExponents,
    };
    if (!Number.isFinite(error)) return { ...best, error: Number.POSITIVE_INFINITY, cost: Number.POSITIVE_INFINITY };
    const size = columns.length + 1;
    for (const exponent of shape.hasPower ? SIMPLE_POWERS : [fitted]) {
      let rounded = errorAt(exponent);
      if (rounded > 2 * error) continue;
      const weights = weightsAt(exponent);
      const changes = weights.map((weight, place) => (place === 0 ? 0 : Math.round(2 * weight) / 2 - weight));
      // The coefficient makes up for what it can of the rounding.
      changes[0] = -changes.reduce((sum, change, place) => sum + change * products[place], 0) / products[0];
      for (let a = 0; a < own; a++)
        for (let b = 0; b < own; b++) rounded += changes[a] * changes[b] * products[a * size + b];
      const moved = weights.map((weight, place) => weight + changes[place]);
      const outer = moved
        .slice(1)
        .reduce((sum, weight) => sum + (Math.abs(weight) < 0.1 ? 0 : Math.abs(Math.abs(weight) - 1) < 0.1 ? 2 : 3), 0);
      const cost =
        (count / 2) * log(rounded) + price + PRICE.node * (Number(Math.abs(exponent) !== 1) + outer - 2 * (own - 1));
      if (cost < best.cost) best = { form, scale, error, power: exponent, weights: moved, cost };
    }
    return best;
  }

  private templateOf({ form, scale, power: exponent, weights }: Trial): Template {
    const { shape, exponents, sign, natural } = form;
    const { fitter } = this;
    const template = copyOf(this.template);
    const product = template[this.place];
    const [logOfCoefficient, ...rest] = weights;
    for (const [column, own] of product.powers.entries()) own.value = rest[column];
    for (const [place, inner] of product.factors.entries()) {
      const weight = rest[product.powers.length + place];
      if (inner.shape.hasPower) inner.power.value *= weight;
      else if (inner.shape === EXP) for (const { coefficient } of inner.argument) coefficient.value *= weight;
    }
    const inner = powerLaw(shape === LOG ? natural : sign * scale * (shape === EXP ? exponent : 1), exponents);
    const added: Factor = factor(shape, shape === BRACKET ? [one(), inner] : [inner], shape === EXP ? 1 : exponent);
    product.factors.push(added);
    // Logarithms tell nothing of signs.
    const signed = [
      ...product.powers.filter((_, column) => fitter.rows.signs[column]),
      ...(shape.hasPower ? [added.power] : []),
    ];
    for (const own of signed) own.isOdd = Math.abs(Math.round(own.value)) % 2 === 1;
    const errors = [1, -1].map((outer) => {
      product.coefficient.value = outer * exp(logOfCoefficient);
      return fitter.errorOf(template);
    });
    if (errors[0] < errors[1]) product.coefficient.value *= -1;
    return template;
  }
}
