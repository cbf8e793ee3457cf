import { exp, pow } from "../../core/math.ts";
import type { Random } from "../../core/random.ts";
import { dot, innerProducts, largest, mapped, multiplied } from "../../problems/regression/kernel/columns.ts";
import { logOfMagnitudeOrZero } from "../../problems/regression/kernel/exp-log.ts";
import { LeastSquares } from "../tuning/least-squares.ts";
import { sum } from "../tuning/loss.ts";
import type { Fitter } from "./fitter.ts";
import { zeroExponents } from "./rows.ts";
import { logOfMonomial, monomial, randomExponents, Screening, wavesOf } from "./screening.ts";
import { ASIN, BRACKET, COS, EXP, LOG, type Shape, SIN } from "./shapes.ts";
import {
  copyOf,
  exponentsIn,
  type Factor,
  factor,
  factorsIn,
  one,
  type Product,
  powerLaw,
  powerLawsIn,
  productsIn,
  sumsIn,
  type Template,
} from "./template.ts";

/** The smallest whole exponents in about these proportions, the first of them positive. */
export function wholeDirectionOf(exponents: readonly number[]): number[] {
  const most = Math.max(...exponents.map(Math.abs));
  const clear = exponents.filter((exponent) => Math.abs(exponent) > 0.3 * most);
  const unit = Math.sign(clear[0]) * Math.min(...clear.map(Math.abs));
  return exponents.map((exponent) => (Math.abs(exponent) > 0.3 * most ? Math.round(exponent / unit) : 0));
}

/** Makes new templates from old ones, with numbers from which fitting has a fair chance. */
export class Moves {
  private readonly fitter: Fitter;
  private readonly shapes: readonly Shape[];
  private readonly waves: readonly Shape[];
  private readonly angles: ReturnType<typeof wavesOf>;
  private readonly random: Random;
  private readonly columns: number;

  constructor(fitter: Fitter, shapes: readonly Shape[], random: Random) {
    this.fitter = fitter;
    this.shapes = shapes;
    this.waves = shapes.filter((shape) => shape === SIN || shape === COS);
    this.angles = wavesOf(fitter.rows, shapes);
    this.random = random;
    this.columns = fitter.rows.logs.length;
  }

  /** The power law that a straight line through the logarithms gives. */
  first(): Template {
    const { target, signs, count } = this.fitter.rows;
    const product = powerLaw(1, zeroExponents(this.fitter.rows));
    this.absorb(product, target, 1);
    const agreement = target.map(Math.sign);
    // Signs that matter only together show in no single column, so a few sets of them are tried.
    const signed = [...signs.keys()].filter((column) => signs[column]).slice(0, 6);
    let most = -1;
    for (let set = 0; set < 1 << signed.length; set++) {
      const odd = signed.filter((_, place) => set & (1 << place));
      const times = (all: Float64Array, column: number): Float64Array =>
        multiplied(all, signs[column] as Float64Array, new Float64Array(count));
      const votes = sum(odd.reduce(times, agreement));
      if (Math.abs(votes) <= most) continue;
      most = Math.abs(votes);
      for (const column of signed) product.powers[column].isOdd = odd.includes(column);
      product.coefficient.value = Math.abs(product.coefficient.value) * (votes < 0 ? -1 : 1);
    }
    return [product];
  }

  childOf(parent: Template): Template {
    const { random } = this;
    const child = copyOf(parent);
    for (const exponent of exponentsIn(child)) exponent.isFree = true;
    const draw = random.float();
    if (draw < 0.25) return this.withTerm(child);
    if (draw < 0.3) return this.waveOn(child);
    if (draw < 0.38) return this.wrapped(child);
    const isSimple = child.length === 1 && child[0].factors.length === 0;
    if (draw < 0.72 || isSimple) return this.withFactor(child);
    if (draw < 0.84) return this.reshaped(child);
    if (draw < 0.89) return this.withSignChanged(child);
    const smaller = random.pick(this.partsRemoved(child));
    return random.chance(0.5) ? smaller : this.childOf(smaller);
  }

  /** The template less one term or one factor, in every way. */
  partsRemoved(template: Template): Template[] {
    const terms = sumsIn(template).flatMap((sum, index) =>
      sum.flatMap(({ coefficient }, place) => {
        const rest = sum.filter((_, other) => other !== place);
        if (!coefficient.isFree || powerLawsIn(rest).length === 0) return [];
        const copy = copyOf(template);
        sumsIn(copy)[index].splice(place, 1);
        return [copy];
      }),
    );
    const factors = productsIn(template).flatMap(({ factors }, index) =>
      factors.map((_, place) => {
        const copy = copyOf(template);
        const product = productsIn(copy)[index];
        this.absorb(product, this.valuesOf(product.factors.splice(place, 1)[0]), 1);
        return copy;
      }),
    );
    return [...terms, ...factors];
  }

  /** The exponents of a monomial of which the product seems to lack some function. */
  directionFor(template: Template, product: Product): number[] {
    const { random, fitter } = this;
    const linear = fitter.linearized(template);
    const slope = linear.slopes.get(product) as Float64Array;
    const screening = new Screening(fitter, linear);
    const start = randomExponents(random, this.columns);
    // A factor shows either as its monomial, or as a bend in the logarithms along it.
    if (random.chance(0.4)) return screening.climbed(slope, start, (trial) => monomial(fitter.rows, trial));
    const bent = screening.climbed(slope, start, (trial) => {
      const logs = logOfMonomial(fitter.rows, trial);
      return multiplied(logs, logs, logs);
    });
    const sign = random.pick([1, -1]);
    return wholeDirectionOf(bent).map((exponent) => sign * exponent + 0);
  }

  private withTerm(template: Template): Template {
    const { random, fitter } = this;
    const sum = random.pick(sumsIn(template));
    const linear = fitter.linearized(template);
    const screening = new Screening(fitter, linear);
    let slope = linear.slopes.get(sum) as Float64Array;
    const sibling = random.pick(sum);
    const near = sibling.powers.map(({ value }) => Math.round(value));
    const start = near.length > 0 && random.chance(0.5) ? near : randomExponents(random, this.columns);
    const factors: Factor[] = [];
    if (this.angles.length > 0 && random.chance(0.3)) {
      const share = multiplied(slope, monomial(fitter.rows, start), slope.slice());
      const gains = this.angles.map(({ values }) => screening.gainOf(share, values)[0]);
      const angle = this.angles[gains.indexOf(Math.max(...gains))] ?? this.angles[0];
      slope = multiplied(slope, angle.values, share);
      factors.push(...copyOf([powerLaw(1, [], [angle.factor])])[0].factors);
    }
    const isNumber = factors.length === 0 && random.chance(0.12);
    const exponents = isNumber ? [] : screening.climbed(slope, start, (trial) => monomial(fitter.rows, trial));
    const column = monomial(fitter.rows, exponents);
    const [, weight] = screening.gainOf(slope, column);
    // The weight holds only together with changes to the other numbers, so the term starts out small.
    const room = (0.3 * Math.sqrt(fitter.rows.variation)) / Math.sqrt(dot(multiplied(slope, column, column), column));
    sum.push(powerLaw(Math.sign(weight || 1) * Math.min(Math.abs(weight) || room, room), exponents, factors));
    return template;
  }

  private withFactor(template: Template): Template {
    const { random } = this;
    const product = random.pick(powerLawsIn(template));
    const exponents = random.chance(0.8) ? this.directionFor(template, product) : randomExponents(random, this.columns);
    const shape = random.chance(0.45)
      ? BRACKET
      : random.chance(0.2) && this.shapes.includes(EXP)
        ? EXP
        : random.pick(this.shapes);
    return this.multiply(template, product, this.factorOf(shape, powerLaw(1, exponents), true));
  }

  waveOn(template: Template): Template {
    const { random, fitter } = this;
    if (this.waves.length === 0) return this.withFactor(template);
    const product = random.pick(powerLawsIn(template));
    const linear = fitter.linearized(template);
    const slope = linear.slopes.get(product) as Float64Array;
    const [exponents, frequency] = new Screening(fitter, linear).strongestWave(random, slope);
    const forms = this.waves.flatMap((shape) => {
      const wave = (exponent: number): Factor => factor(shape, [powerLaw(frequency / exponent, exponents)], exponent);
      const ripple = (depth: number): Factor =>
        factor(BRACKET, [one(), powerLaw(depth, zeroExponents(fitter.rows), [wave(1)])]);
      return [wave(1), wave(2), ripple(0.5), ripple(-0.5)];
    });
    const index = productsIn(template).indexOf(product);
    const options = forms.map((form) => {
      const copy = copyOf(template);
      productsIn(copy)[index].factors.push(form);
      return { copy, error: fitter.fit(copy, { steps: 3, leastGain: 0 }) };
    });
    return options.reduce((best, option) => (option.error < best.error ? option : best)).copy;
  }

  /** Puts a function around a whole sum, at a scale at which it changes little. */
  private wrapped(template: Template): Template {
    const { random, fitter } = this;
    const sum = random.pick(sumsIn(template).filter((inner) => inner.every(({ coefficient }) => coefficient.isFree)));
    const before = fitter.valuesOf(sum).slice();
    const shape =
      sum.length > 1 && random.chance(0.5)
        ? BRACKET
        : random.chance(0.3) && this.shapes.includes(ASIN)
          ? ASIN
          : random.pick(this.shapes);
    const scale = (0.5 + 0.45 * random.float()) / largest(before);
    const inner = sum.splice(0);
    for (const { coefficient } of inner) coefficient.value *= scale;
    const outer = powerLaw(1, zeroExponents(fitter.rows), [factor(shape, inner)]);
    const after = fitter.valuesOf([outer]);
    outer.coefficient.value = dot(before, after) / dot(after, after);
    sum.push(outer);
    return template;
  }

  /** Gives a factor another function of the same power law. */
  private reshaped(template: Template): Template {
    const { random } = this;
    const owners = productsIn(template).filter(({ factors }) => factors.length > 0);
    if (owners.length === 0) return this.withFactor(template);
    const product = random.pick(owners);
    const [old] = product.factors.splice(random.int(product.factors.length), 1);
    this.absorb(product, this.valuesOf(old), 1);
    const inner = random.pick(powerLawsIn(old.argument));
    const scale = inner.factors.length > 0 ? 1 : random.pick([1, 1, 1, -1, 0.5, 2]);
    for (const power of inner.powers) power.value *= scale;
    inner.coefficient.value = 1;
    return this.multiply(template, product, this.factorOf(random.pick(this.shapes), inner, false));
  }

  private withSignChanged(template: Template): Template {
    const { signs } = this.fitter.rows;
    const ofColumns = productsIn(template).flatMap(({ powers }) => powers.filter((_, column) => signs[column]));
    const ofFactors = factorsIn(template).flatMap(({ shape, power }) => (shape.hasPower ? [power] : []));
    if (ofColumns.length + ofFactors.length === 0) return this.withFactor(template);
    const power = this.random.pick([...ofColumns, ...ofFactors]);
    power.isOdd = !power.isOdd;
    return template;
  }

  /** Scales the power law to where the shape bends. */
  private factorOf(shape: Shape, inner: Product, isWhole: boolean): Factor {
    const { random, fitter } = this;
    const most = largest(fitter.valuesOf([inner]));
    const below = (0.3 + 0.65 * random.float()) / most;
    const around = exp(3 * random.float() - 2);
    // Where the columns are in natural units, the coefficient is often 1.
    const natural = inner.powers.reduce((all, { value }, column) => all * pow(fitter.rows.units[column], value), 1);
    const isNatural = isWhole && natural > 0.02 && natural < 30 && random.chance(0.4);
    const { coefficient } = inner;
    coefficient.value = isNatural ? natural : around;
    if (shape === BRACKET) {
      const exponent = random.pick([1, 1, -1, -1, 0.5, -0.5, 2]);
      if (random.chance(0.5)) coefficient.value = exponent >= 1 && random.chance(0.5) ? -coefficient.value : -below;
      return factor(shape, [one(), inner], exponent);
    }
    if (shape === ASIN) coefficient.value = below;
    else if (shape === LOG) return factor(shape, random.chance(0.5) ? [inner] : [one(), inner]);
    else if (shape === SIN || shape === COS) return factor(shape, [inner], random.pick([1, 1, 2]));
    else if (shape.needs.includes("exp")) {
      if (!isNatural) coefficient.value = Math.min(around, 10 / most);
      if (random.chance(shape === EXP ? 0.7 : 0.3)) coefficient.value *= -1;
    }
    return factor(shape, [inner], shape.hasPower ? random.pick([1, -1]) : 1);
  }

  /** The product's own powers make up for the new factor, as far as they can. */
  private multiply(template: Template, product: Product, added: Factor): Template {
    this.absorb(product, this.valuesOf(added), -1);
    product.factors.push(added);
    return template;
  }

  private valuesOf(only: Factor): Float64Array {
    return this.fitter.valuesOf([powerLaw(1, [], [only])]);
  }

  /** Multiplies or divides a product by the power law that is nearest to these values. */
  private absorb(product: Product, values: Float64Array, sign: 1 | -1): void {
    const { logs, count } = this.fitter.rows;
    const columns = [new Float64Array(count).fill(1), ...logs, mapped(logOfMagnitudeOrZero, values)];
    const line = new LeastSquares(columns.length, innerProducts(columns));
    for (let column = 0; column <= product.powers.length; column++) line.enter(column);
    for (const [column, power] of product.powers.entries()) power.value += sign * line.weightOf(column + 1);
    const isNegative = values.reduce((sum, value) => sum + Math.sign(value), 0) < 0;
    product.coefficient.value *= (isNegative ? -1 : 1) * exp(sign * line.weightOf(0));
    this.fitter.charge(4 * columns.length);
  }
}
