import type { Node } from "../../core/program/forest.ts";
import { normalEquations } from "../../problems/regression/jacobian.ts";
import type { Syntax } from "../algebra/syntax.ts";
import type { FormulaSpace } from "../search/space.ts";
import { LeastSquares } from "./least-squares.ts";
import { LOSSES, lossesOf } from "./loss.ts";
import type { Sample } from "./sample.ts";

const MOST_STEPS = 12;
const LEAST_GAIN = 1e-6;

/** A formula whose shape stays as it is. Its constants are numbered in prefix order. */
export interface Estimate {
  readonly root: Node;
  /** The constants that are fitted. Of two that do the same, the earlier here is. */
  readonly free: readonly number[];
  readonly error: number;
}

/** Fits some of a formula's constants by Gauss–Newton, while the others are held. */
export class Constants {
  private readonly space: FormulaSpace;
  private readonly sample: Sample;

  constructor(space: FormulaSpace, sample: Sample) {
    this.space = space;
    this.sample = sample;
  }

  errorOf(root: Node): number {
    const [error] = lossesOf(this.space, LOSSES.squared, this.sample, [root]);
    return Number.isNaN(error) ? Number.POSITIVE_INFINITY : error;
  }

  /** Least squares for the changes of the constants, a column for each, in which the free ones have entered. */
  linearized(root: Node, free: readonly number[]): LeastSquares {
    const { forest, primitives } = this.space;
    const { inputs, scales, scaledTarget } = this.sample;
    const outputs = this.space.outputsOf(root, inputs);
    const target = scaledTarget.map((value, row) => value - outputs[row] * (scales?.[row] ?? 1));
    const { parameters, columns, products } = normalEquations(forest, primitives, [root], { inputs, scales, target });
    products[products.length - 1] = target.reduce((sum, miss) => sum + miss * miss, 0);
    // The first two columns are the intercept's and the formula's own.
    const factors = [...parameters.map(({ factor }) => factor), 1];
    const scaled = factors.flatMap((a, row) =>
      factors.map((b, column) => a * b * products[(row + 2) * columns + column + 2]),
    );
    const solution = new LeastSquares(factors.length, scaled);
    for (const place of free) solution.enter(place);
    return solution;
  }

  /** The formula with each constant moved by a share of its weight. */
  moved(root: Node, solution: LeastSquares, share = 1, values = this.space.syntax.constantsIn(root)): Node {
    const changed = values.map((value, place) => value + share * solution.weightOf(place));
    return changed.every(Number.isFinite) ? this.space.syntax.withConstants([root], changed)[0] : root;
  }

  fitted(start: Node, free: readonly number[]): Estimate {
    let best = { root: start, free, error: this.errorOf(start) };
    for (let step = 0; step < MOST_STEPS && free.length > 0 && Number.isFinite(best.error); step++) {
      const before = best;
      const solution = this.linearized(best.root, free);
      if (!(best.error - solution.error > LEAST_GAIN * best.error)) break;
      for (let share = 1; share > 0.01 && best === before; share /= 4) {
        const root = this.moved(best.root, solution, share);
        const error = this.errorOf(root);
        // A pole that slips between two rows would fit better, and cost the formula its place.
        if (error < best.error && this.space.bounds.staysSafe(best.root, root)) best = { root, free, error };
      }
      if (!(before.error - best.error > LEAST_GAIN * before.error)) break;
    }
    return best;
  }
}

/** For each constant, whether it is the exponent of a power. */
export function exponentFlags(syntax: Syntax, root: Node): boolean[] {
  const flagsIn = (node: Node, isExponent: boolean): boolean[] =>
    syntax.isConstant(node)
      ? [isExponent]
      : syntax
          .childrenOf(node)
          .flatMap((child, slot) => flagsIn(child, slot === 1 && syntax.recordOf(node)?.name === "pow"));
  return flagsIn(root, false);
}

/** The constants that are estimates, and not part of the shape as the 3 of x³ is. Ones come last. */
export function estimatedIn(syntax: Syntax, root: Node): number[] {
  const values = syntax.constantsIn(root);
  const isExponent = exponentFlags(syntax, root);
  const isOne = (place: number): number => Number(Math.abs(values[place]) === 1);
  return [...values.keys()]
    .filter((place) => !(isExponent[place] && Number.isInteger(12 * values[place])))
    .sort((a, b) => isOne(a) - isOne(b));
}
