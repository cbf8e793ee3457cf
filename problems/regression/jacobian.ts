import type { Forest, Node } from "../../core/program/forest.ts";
import { add } from "./functions/arithmetic/add.ts";
import { multiply } from "./functions/arithmetic/multiply.ts";
import { subtract } from "./functions/arithmetic/subtract.ts";
import { codeOf } from "./kernel/kernel.ts";
import type { RegressionPrimitives } from "./primitives.ts";
import type { Call } from "./regression-function.ts";
import { type Dataset, sumsOf } from "./run-tape.ts";
import type { Tape } from "./tape.ts";

const PRODUCT = codeOf("product");

/** One constant inside a term. The term's derivative by it is `factor` times its column. */
export interface Parameter {
  readonly term: number;
  readonly value: number;
  readonly factor: number;
}

export interface NormalEquations {
  /** The terms' constants, in prefix order. */
  readonly parameters: readonly Parameter[];
  /** The columns are the intercept's ones, the terms, the parameters, and last the target. */
  readonly columns: number;
  /** The inner products of the columns, row by row. That of the target with itself is left out. */
  readonly products: number[];
}

/**
 * Everything that least squares needs to know of a weighted sum of terms, from one pass over the rows: the Jacobian
 * is found by reverse differentiation, and never leaves the kernel. The primitives must be unprotected.
 */
export function normalEquations(
  forest: Forest,
  primitives: RegressionPrimitives,
  terms: readonly Node[],
  dataset: Dataset,
): NormalEquations {
  const { codes, records } = primitives;
  const { constant } = forest.primitives;
  const one = forest.addConstant(1);
  const anyInput = forest.add(primitives.firstInput);
  const parameters: Parameter[] = [];
  const places: number[] = [];

  const holdsConstant = (node: Node): boolean => {
    const arity = forest.arity(node);
    if (arity === 0) return forest.symbol(node) === constant;
    return holdsConstant(forest.child(node, 0)) || (arity === 2 && holdsConstant(forest.child(node, 1)));
  };

  function write(tape: Tape): void {
    const placeOf = (node: Node): number => tape.placeOf(forest, node, codes);
    const unit = dataset.scales ? undefined : placeOf(one);
    const operations: Operations = {
      forest,
      placeOf,
      times: (a, b) => (a === unit ? b : tape.apply(multiply.kernel, a, b)),
      apply: (operator, a, b) => tape.apply(operator, a, b),
    };

    /** The term changes by `factor` times the column at `slope` for each unit by which the node does. */
    function descend(term: number, node: Node, slope: number, factor: number): void {
      if (forest.arity(node) === 0) {
        parameters.push({ term, value: forest.value(node), factor });
        places.push(slope);
        return;
      }
      const { derivatives } = records[forest.symbol(node)];
      const call = new TapedCall(operations, node, slope);
      for (let slot = 0; slot < forest.arity(node); slot++) {
        const argument = forest.child(node, slot);
        if (!holdsConstant(argument)) continue;
        const [multiple, column] = derivatives[slot](call);
        descend(term, argument, column, multiple * factor);
      }
    }

    const scale = unit ?? tape.scales();
    places.push(scale, ...terms.map((term) => operations.times(scale, placeOf(term))));
    terms.forEach((term, index) => {
      if (holdsConstant(term)) descend(index, term, scale, 1);
    });
    // The kernel takes a uniform column only on the left, so such a one is spread over the rows first.
    let zeros: number | undefined;
    const columns = places.map((place) => {
      if (!tape.isUniform(place)) return place;
      zeros ??= tape.apply(subtract.kernel, placeOf(anyInput), placeOf(anyInput));
      return tape.apply(add.kernel, place, zeros);
    });
    columns.forEach((column, index) => {
      for (let other = 0; other <= index; other++) tape.drain(PRODUCT, columns[other], column);
      tape.drain(PRODUCT, column);
    });
  }

  const sums = sumsOf(forest, primitives, dataset, write);
  const columns = places.length + 1;
  const products = new Array<number>(columns * columns).fill(Number.NaN);
  let next = 0;
  for (let column = 0; column < places.length; column++) {
    for (let other = 0; other <= column + 1; other++) {
      const partner = other <= column ? other : places.length;
      products[column * columns + partner] = sums[next];
      products[partner * columns + column] = sums[next++];
    }
  }
  return { parameters, columns, products };
}

interface Operations extends Pick<Call, "times" | "apply"> {
  readonly forest: Forest;
  placeOf(node: Node): number;
}

class TapedCall implements Call {
  readonly slope: number;
  readonly times: Call["times"];
  readonly apply: Call["apply"];
  private readonly operations: Operations;
  private readonly node: Node;

  constructor(operations: Operations, node: Node, slope: number) {
    this.operations = operations;
    this.node = node;
    this.slope = slope;
    this.times = operations.times;
    this.apply = operations.apply;
  }

  get x(): number {
    const { forest, placeOf } = this.operations;
    return placeOf(forest.child(this.node, 0));
  }

  get y(): number {
    const { forest, placeOf } = this.operations;
    return placeOf(forest.child(this.node, forest.arity(this.node) - 1));
  }

  get value(): number {
    return this.operations.placeOf(this.node);
  }
}
