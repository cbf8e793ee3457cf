import type { Forest, Node } from "../../core/program/forest.ts";
import { normalEquations, type Parameter } from "../../problems/regression/jacobian.ts";
import type { RegressionPrimitives } from "../../problems/regression/primitives.ts";
import { Algebra } from "../algebra/algebra.ts";
import type { Bounds } from "../algebra/bounds.ts";
import { LeastSquares } from "./least-squares.ts";
import { EXACT, type Sample } from "./sample.ts";

const INTERCEPT = 0;
/** A term stays only if each of its nodes removes this many rows' worth of error. */
const NODE_COST = 0.5;
export const ROWS_PER_CONSTANT = 2;
const LEAST_RELATIVE_SPAN = 1e-3;
const FIRST_DAMPING = 1e-3;
const MOST_DAMPING = 100;
/** As a multiple of the constant. Where a term is flat, a free step would fling its constant to 1e13. */
const LONGEST_STEP = 4;

export interface Effort {
  /** The most passes over the rows. */
  readonly passes: number;
  /** Tuning ends when a step promises to remove less than this share of the error. */
  readonly leastGain: number;
}

/** Some terms, with the best weights for them. */
interface WeightedTerms {
  readonly terms: readonly Node[];
  readonly parameters: readonly Parameter[];
  readonly solution: LeastSquares;
}

/**
 * Makes the most of a formula's shape. It takes the formula apart into terms, finds their weights by linear least
 * squares and the constants inside them by Levenberg–Marquardt (variable projection, with Kaufman's Jacobian), and
 * drops the terms that are unsafe, that do not pay for their nodes, or that there is no room for.
 */
export class Tuner {
  private readonly forest: Forest;
  private readonly algebra: Algebra;
  private readonly primitives: RegressionPrimitives;
  private readonly bounds: Bounds;
  private readonly sample: Sample;
  private readonly hasIntercept: boolean;

  constructor(forest: Forest, primitives: RegressionPrimitives, bounds: Bounds, sample: Sample, hasIntercept = true) {
    this.forest = forest;
    this.algebra = Algebra.of(forest);
    this.primitives = primitives;
    this.bounds = bounds;
    this.sample = sample;
    this.hasIntercept = hasIntercept;
  }

  tuned(formula: Node, maxSize: number, effort: Effort): Node {
    const { forest, bounds } = this;
    const terms = this.algebra
      .termsOf(formula)
      .filter((term) => forest.size(term) <= maxSize && bounds.isSafe(term))
      .sort((a, b) => forest.size(a) - forest.size(b))
      .map((term) => this.nearZero(term));
    return this.pruned(this.descended(this.weighted(terms), effort), maxSize) ?? forest.addConstant(this.sample.mean);
  }

  /** Rounding would not tell a term that barely varies, such as a timestamp, from the intercept. */
  private nearZero(term: Node): Node {
    const [low, high] = this.bounds.of(term);
    const isFar = this.hasIntercept && high - low < LEAST_RELATIVE_SPAN * Math.abs(low);
    return isFar ? this.algebra.syntax.apply("+", term, this.forest.addConstant(-low)) : term;
  }

  private weighted(terms: readonly Node[]): WeightedTerms {
    const { inputs, scales, mean, deviations, variation, scaledTarget } = this.sample;
    const { hasIntercept } = this;
    const target = hasIntercept ? deviations : scaledTarget;
    const equations = normalEquations(this.forest, this.primitives, terms, { inputs, target, scales });
    const { parameters, columns, products } = equations;
    products[products.length - 1] = hasIntercept ? variation : variation + mean * mean * products[0];
    const solution = new LeastSquares(columns, products);
    for (let column = hasIntercept ? INTERCEPT : 1; column <= terms.length; column++) solution.enter(column);
    return { terms, parameters, solution };
  }

  private descended(start: WeightedTerms, { passes, leastGain }: Effort): WeightedTerms {
    const noise = EXACT * this.sample.variation;
    let best = start;
    let damping = FIRST_DAMPING;
    for (let pass = 1; pass < passes && damping <= MOST_DAMPING && best.parameters.length > 0; ) {
      const { terms, parameters, solution } = best;
      const firstParameter = terms.length + 1;
      const step = solution.copy();
      for (let index = 0; index < parameters.length; index++) step.enter(firstParameter + index, damping, solution);
      if (!(solution.error - step.error > leastGain * Math.abs(solution.error))) break;
      const values = parameters.map(({ term, value, factor }, index) => {
        const change = step.weightOf(firstParameter + index) / (factor * solution.weightOf(term + 1));
        const reach = LONGEST_STEP * (Math.abs(value) || 1);
        const moved = value + Math.max(-reach, Math.min(change, reach));
        return Number.isFinite(moved) ? moved : value;
      });
      const moved = this.algebra.syntax.withConstants(terms, values);
      const next = moved.every((term) => this.bounds.isSafe(term)) ? this.weighted(moved) : undefined;
      if (next) pass++;
      const improves = next && next.solution.error < Math.max(solution.error, noise);
      if (improves) best = next;
      damping *= improves ? 0.1 : 30;
    }
    return best;
  }

  /** Backward elimination: the column that is worth least for its nodes leaves, until all that remain may stay. */
  private pruned({ terms, parameters, solution }: WeightedTerms, maxSize: number): Node | undefined {
    const { forest } = this;
    const { mean, variation, target } = this.sample;
    if (this.hasIntercept) solution.shiftTarget(INTERCEPT, mean);
    // Each column brings a weight, a product and a plus sign, but a weight takes the place of the 1 in 1/x.
    const nodes = [2, ...terms.map((term) => forest.size(term) + (this.isReciprocal(term) ? 1 : 3))];
    const constants = [1, ...terms.map((term) => (this.isReciprocal(term) ? 0 : 1))];
    for (const { term } of parameters) constants[term + 1]++;
    const mostConstants = Math.ceil(target.length / ROWS_PER_CONSTANT);

    for (let kept = [...nodes.keys()].filter((column) => solution.has(column)); kept.length > 0; ) {
      const total = (costs: number[]): number => kept.reduce((sum, column) => sum + costs[column], 0);
      const gain = (column: number): number => solution.worthOf(column) / nodes[column];
      const weakest = kept.reduce((a, b) => (gain(b) < gain(a) ? b : a));
      const cost = (NODE_COST * Math.max(0, solution.error)) / target.length + (EXACT / 100) * variation;
      if (total(nodes) - 1 <= maxSize && total(constants) <= mostConstants && gain(weakest) > cost) {
        const weights = nodes.map((_, column) => solution.weightOf(column));
        return this.algebra.weightedSum(terms, weights);
      }
      solution.leave(weakest);
      kept = kept.filter((column) => column !== weakest);
    }
    return undefined;
  }

  private isReciprocal(term: Node): boolean {
    const { syntax } = this.algebra;
    return syntax.recordOf(term)?.name === "/" && syntax.isConstant(this.forest.child(term, 0));
  }
}
