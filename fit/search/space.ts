import type { Forest, Node } from "../../core/program/forest.ts";
import type { PrimitiveSet } from "../../core/program/primitives.ts";
import type { FunctionChoice } from "../../problems/regression/functions/index.ts";
import type { RegressionPrimitives } from "../../problems/regression/primitives.ts";
import { outputsOf } from "../../problems/regression/run-tape.ts";
import { Algebra } from "../algebra/algebra.ts";
import { Bounds, type Domain } from "../algebra/bounds.ts";
import { DimensionalAnalysis, type Dimensions } from "../algebra/dimensions.ts";
import type { Syntax } from "../algebra/syntax.ts";
import type { Sample } from "../tuning/sample.ts";
import { Tuner } from "../tuning/tuner.ts";
import { formulaPrimitives } from "./primitives.ts";

/** What a formula must keep to. */
export interface Constraints {
  readonly domain: Domain;
  readonly dimensions?: Dimensions;
}

const constraintsOf = new WeakMap<PrimitiveSet, Constraints>();

/** Primitives that bring their constraints to every forest of theirs, where the problem and its operators share them. */
export function constrainedPrimitives(
  functions: readonly FunctionChoice[],
  inputs: readonly string[],
  constraints: Constraints,
): RegressionPrimitives {
  const primitives = formulaPrimitives(functions, inputs);
  constraintsOf.set(primitives, constraints);
  return primitives;
}

export function spaceOf(forest: Forest): FormulaSpace {
  return forest.cached("formula space", () => new FormulaSpace(forest));
}

/** The formulas of one forest, and what is known of them. */
export class FormulaSpace {
  readonly forest: Forest;
  readonly primitives: RegressionPrimitives;
  readonly algebra: Algebra;
  readonly syntax: Syntax;
  readonly bounds: Bounds;
  readonly units: DimensionalAnalysis | undefined;

  constructor(forest: Forest) {
    const constraints = constraintsOf.get(forest.primitives);
    if (!constraints) throw new TypeError("this operator works only in the search of fit");
    this.forest = forest;
    this.primitives = forest.primitives as RegressionPrimitives;
    this.algebra = Algebra.of(forest);
    this.syntax = this.algebra.syntax;
    this.bounds = new Bounds(forest, constraints.domain);
    this.units = constraints.dimensions && new DimensionalAnalysis(this.syntax, constraints.dimensions);
  }

  allows(root: Node): boolean {
    return this.bounds.isSafe(root) && (this.units?.agrees(root) ?? true);
  }

  outputsOf(root: Node, inputs: readonly Float64Array[]): Float64Array {
    return outputsOf(this.forest, this.primitives, Int32Array.of(root), inputs)[0];
  }

  tunerOn(sample: Sample): Tuner {
    return new Tuner(this.forest, this.primitives, this.bounds, sample, this.units?.allowsIntercept);
  }
}
