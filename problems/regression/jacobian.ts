import type { Forest, Node } from "../../core/program/forest.ts";
import { codeOf } from "./kernel/kernel.ts";
import type { Language } from "./language.ts";
import { type Cases, sumsOf } from "./run-tape.ts";
import type { Tape } from "./tape.ts";

const [ADD, SUBTRACT, MULTIPLY, DIVIDE, SQUARE, SQRT, SIN, COS, EXP, LOG] = (
  ["add", "subtract", "multiply", "divide", "square", "sqrt", "sin", "cos", "exp", "log"] as const
).map(codeOf);
const DIVIDE_OR_ZERO = codeOf("divideOrZero");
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
 * is found by reverse differentiation, and never leaves the kernel. The language must be unprotected.
 */
export function normalEquations(
  forest: Forest,
  language: Language,
  terms: readonly Node[],
  cases: Cases,
): NormalEquations {
  const { codes } = language;
  const { constant } = forest.primitives;
  const one = forest.addConstant(1);
  const anyInput = forest.add(language.firstInput);
  const parameters: Parameter[] = [];
  const places: number[] = [];

  const holdsConstant = (node: Node): boolean => {
    const arity = forest.arity(node);
    if (arity === 0) return forest.symbol(node) === constant;
    return holdsConstant(forest.child(node, 0)) || (arity === 2 && holdsConstant(forest.child(node, 1)));
  };

  function write(tape: Tape): void {
    const placeOf = (node: Node): number => tape.placeOf(forest, node, codes);
    const unit = placeOf(one);
    const times = (a: number, b: number): number => (a === unit ? b : tape.apply(MULTIPLY, a, b));

    /** The term changes by `factor` times the column at `slope` for each unit by which the node does. */
    function descend(term: number, node: Node, slope: number, factor: number): void {
      if (forest.arity(node) === 0) {
        parameters.push({ term, value: forest.value(node), factor });
        places.push(slope);
        return;
      }
      const code = codes[forest.symbol(node)];
      const left = forest.child(node, 0);
      const right = forest.child(node, forest.arity(node) - 1);
      if (holdsConstant(left)) {
        if (code === ADD || code === SUBTRACT) descend(term, left, slope, factor);
        else if (code === MULTIPLY) descend(term, left, times(slope, placeOf(right)), factor);
        else if (code === DIVIDE || code === LOG)
          descend(term, left, tape.apply(DIVIDE, slope, placeOf(right)), factor);
        else if (code === SQUARE) descend(term, left, times(slope, placeOf(left)), 2 * factor);
        // A row in which the root is 0 has an infinite slope, and is left out.
        else if (code === SQRT) descend(term, left, tape.apply(DIVIDE_OR_ZERO, slope, placeOf(node)), factor / 2);
        else if (code === EXP) descend(term, left, times(slope, placeOf(node)), factor);
        else if (code === SIN) descend(term, left, times(slope, tape.apply(COS, placeOf(left))), factor);
        else descend(term, left, times(slope, tape.apply(SIN, placeOf(left))), -factor);
      }
      if (forest.arity(node) === 1 || !holdsConstant(right)) return;
      if (code === MULTIPLY) descend(term, right, times(slope, placeOf(left)), factor);
      else if (code !== DIVIDE) descend(term, right, slope, code === ADD ? factor : -factor);
      else descend(term, right, tape.apply(DIVIDE, times(slope, placeOf(node)), placeOf(right)), -factor);
    }

    places.push(unit, ...terms.map(placeOf));
    terms.forEach((term, index) => {
      if (holdsConstant(term)) descend(index, term, unit, 1);
    });
    // The kernel takes a uniform column only on the left, so such a one is spread over the rows first.
    const everyRow = placeOf(anyInput);
    const zeros = tape.apply(SUBTRACT, everyRow, everyRow);
    const columns = places.map((place) => (tape.isUniform(place) ? tape.apply(ADD, place, zeros) : place));
    columns.forEach((column, index) => {
      for (let other = 0; other <= index; other++) tape.drain(PRODUCT, columns[other], column);
      tape.drain(PRODUCT, column);
    });
  }

  const sums = sumsOf(forest, language, cases, write);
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
