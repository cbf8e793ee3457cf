import type { Random } from "../../core/random.ts";
import { addMultiple, dot, largest, mapped, multiplied } from "../../problems/regression/kernel/columns.ts";
import { exponential } from "../../problems/regression/kernel/exp-log.ts";
import { cosine, sine } from "../../problems/regression/kernel/sine.ts";
import type { Fitter, Linearization } from "./fitter.ts";
import type { Rows } from "./rows.ts";
import { COS, type Shape, SIN } from "./shapes.ts";
import { type Factor, factor, powerLaw } from "./template.ts";

/** In radians. */
const LARGEST_ANGLE = 20;
const MOST_CLIMBS = 8;
const WAVE_TRIALS = 40;
const FREQUENCIES = 40;
/** In radians over the argument's span. */
const FREQUENCY_STEP = 1.5;

/** One to three columns, mostly to the first power. */
export function randomExponents(random: Random, columns: number): number[] {
  const exponents = new Array<number>(columns).fill(0);
  for (let draws = 1 + random.int(3); draws > 0; draws--)
    exponents[random.int(columns)] = random.pick([1, 1, 1, 1, -1, -1, -1, 2]);
  return exponents;
}

export function logOfMonomial({ count, logs }: Rows, exponents: readonly number[]): Float64Array {
  const total = new Float64Array(count);
  for (const [column, exponent] of exponents.entries()) if (exponent !== 0) addMultiple(total, exponent, logs[column]);
  return total;
}

export function monomial(rows: Rows, exponents: readonly number[]): Float64Array {
  const values = logOfMonomial(rows, exponents);
  mapped(exponential, values, values);
  for (const [column, sign] of rows.signs.entries())
    if (sign && Math.abs(exponents[column]) % 2 === 1) multiplied(values, sign, values);
  return values;
}

/** The sine and cosine of each column as it stands, with their values. */
export function wavesOf(rows: Rows, shapes: readonly Shape[]): { factor: Factor; values: Float64Array }[] {
  return rows.units.flatMap((unit, column) => {
    const exponents = rows.units.map((_, other) => Number(other === column));
    const angles = monomial(rows, exponents).map((value) => unit * value);
    if (largest(angles) > LARGEST_ANGLE) return [];
    return [SIN, COS]
      .filter((shape) => shapes.includes(shape))
      .map((shape) => ({
        factor: factor(shape, [powerLaw(unit, exponents)]),
        values: mapped(shape === SIN ? sine : cosine, angles),
      }));
  });
}

/** Asks which monomial would best explain what a template leaves over, by the score test: without fitting any. */
export class Screening {
  private readonly fitter: Fitter;
  /** Orthonormal, and spanning what the template's own numbers can do. */
  private readonly basis: Float64Array[] = [];
  private readonly residuals: Float64Array;
  private readonly trial: Float64Array;

  /** It overwrites the linearization's columns, but for the slopes. */
  constructor(fitter: Fitter, { columns, residuals, owners }: Linearization) {
    this.fitter = fitter;
    this.trial = new Float64Array(residuals.length);
    for (const [place, shared] of columns.entries()) {
      const column = owners[place] ? shared.slice() : shared;
      const before = dot(column, column);
      const after = dot(this.projected(column), column);
      if (!(after > 1e-12 * before)) continue;
      const scale = 1 / Math.sqrt(after);
      for (let row = 0; row < column.length; row++) column[row] *= scale;
      this.basis.push(column);
    }
    this.residuals = this.projected(residuals);
  }

  /** The error that this column times the slope would remove, and its weight. */
  gainOf(slope: Float64Array, column: Float64Array): [gain: number, weight: number] {
    const trial = multiplied(slope, column, this.trial);
    const whole = dot(trial, trial);
    let novel = whole;
    for (const unit of this.basis) {
      const along = dot(unit, trial);
      novel -= along * along;
    }
    this.fitter.charge(10 + this.basis.length);
    if (!(novel > 1e-10 * whole)) return [0, 0];
    const along = dot(trial, this.residuals);
    return [(along * along) / novel, along / novel];
  }

  /** Climbs by whole steps of one exponent, to the monomial whose column gains most. */
  climbed(slope: Float64Array, start: number[], columnOf: (exponents: number[]) => Float64Array): number[] {
    let best = start;
    let [most] = this.gainOf(slope, columnOf(best));
    for (let climb = 0; climb < MOST_CLIMBS; climb++) {
      const from = best;
      for (let column = 0; column < start.length; column++) {
        for (const step of [1, -1]) {
          const next = best.with(column, best[column] + step);
          const [gain] = Math.abs(next[column]) > 4 ? [0] : this.gainOf(slope, columnOf(next));
          if (!(gain > 1.001 * most)) continue;
          [best, most] = [next, gain];
          break;
        }
      }
      if (best === from) break;
    }
    return best;
  }

  /** The monomial and the frequency at which the residuals oscillate most, by periodograms. */
  strongestWave(random: Random, slope: Float64Array): [exponents: number[], frequency: number] {
    const { rows } = this.fitter;
    let best: [number[], number] = [randomExponents(random, rows.logs.length), 1];
    let most = 0;
    const tried = new Set<string>();
    for (let trial = 0; trial < WAVE_TRIALS; trial++) {
      const exponents = randomExponents(random, rows.logs.length);
      if (tried.has(`${exponents}`)) continue;
      tried.add(`${exponents}`);
      const values = monomial(rows, exponents);
      const step = FREQUENCY_STEP / (Math.max(...values) - Math.min(...values));
      const angles = values.map((value) => step * value);
      const [turnX, turnY] = [mapped(cosine, angles), mapped(sine, angles)];
      const [x, y] = [multiplied(slope, this.residuals, values), angles.fill(0)];
      for (let multiple = 1; multiple <= FREQUENCIES; multiple++) {
        let sumX = 0;
        let sumY = 0;
        for (let row = 0; row < x.length; row++) {
          const turned = x[row] * turnX[row] - y[row] * turnY[row];
          y[row] = x[row] * turnY[row] + y[row] * turnX[row];
          x[row] = turned;
          sumX += turned;
          sumY += y[row];
        }
        const strength = sumX * sumX + sumY * sumY;
        if (strength > most) [best, most] = [[exponents, multiple * step], strength];
      }
      this.fitter.charge(3 * FREQUENCIES);
    }
    return best;
  }

  private projected(column: Float64Array): Float64Array {
    for (const unit of this.basis) addMultiple(column, -dot(unit, column), unit);
    this.fitter.charge(2 * this.basis.length);
    return column;
  }
}
