import type { CaseValues } from "../../evaluation/subtrees.ts";
import type { Node } from "../../program/forest.ts";
import type { Sample } from "./sample.ts";
import type { Targets } from "./targets.ts";

const MOST_CONSTANTS = 12;
const STEPS = 4;
const DIFFERENCE = 1e-7;

/** A node of a program that is being tuned. Only those above a constant are given their children. */
interface Branch {
  readonly node: Node;
  readonly children: Branch[];
  parent?: Branch;
  values: CaseValues | undefined;
}

/** Levenberg and Marquardt's least squares for a program's real constants, with slopes from finite differences. */
export function tuneConstants(sample: Sample, targets: Targets, tunable: readonly boolean[], root: Node): Node {
  const { forest } = sample;
  const constants: Branch[] = [];
  /** Children before their parents. */
  const above: Branch[] = [];

  function branchOf(node: Node): Branch {
    const branch: Branch = { node, children: [], values: sample.of(node)?.values };
    const before = constants.length;
    if (tunable[forest.symbol(node)] && before < MOST_CONSTANTS) constants.push(branch);
    for (let slot = 0; slot < forest.arity(node); slot++) {
      branch.children.push(branchOf(forest.child(node, slot)));
      branch.children[slot].parent = branch;
    }
    if (constants.length > before && forest.arity(node) > 0) above.push(branch);
    return branch;
  }

  function applied({ node, children }: Branch, changed?: Branch, values?: CaseValues): CaseValues | undefined {
    const args = children.map((child) => (child === changed ? values : child.values));
    return args.every((arg) => arg !== undefined) ? sample.apply(forest.symbol(node), args) : undefined;
  }

  function errorWith(point: readonly number[]): number {
    for (const [index, constant] of constants.entries()) constant.values = sample.constant(point[index]);
    for (const branch of above) branch.values = applied(branch);
    return squaredError(top.values, targets);
  }

  function slopesOf(constant: Branch, value: number): Float64Array {
    const step = DIFFERENCE * (Math.abs(value) || 1);
    let values: CaseValues | undefined = sample.constant(value + step);
    for (let branch = constant; branch.parent; branch = branch.parent) values = applied(branch.parent, branch, values);
    const slopes = sample.spare.numbers();
    const outputs = top.values as Float64Array;
    for (let at = 0; values instanceof Float64Array && at < slopes.length; at++)
      slopes[at] = (values[at] - outputs[at]) / step;
    return slopes;
  }

  function rebuilt(branch: Branch): Node {
    const { node, children } = branch;
    const index = constants.indexOf(branch);
    if (index >= 0) return forest.addConstant(point[index], forest.tag(node), forest.symbol(node));
    if (!above.includes(branch)) return node;
    return forest.add(forest.symbol(node), children.map(rebuilt), forest.tag(node));
  }

  const top = branchOf(root);
  let point = constants.map(({ node }) => forest.value(node));
  let least = squaredError(top.values, targets);
  if (constants.length === 0 || !Number.isFinite(least)) return root;
  for (let step = 0, gaining = true; step < STEPS && gaining; step++) {
    const slopes = constants.map((constant, index) => slopesOf(constant, point[index]));
    const residuals = sample.spare.numbers();
    for (let at = 0; at < residuals.length; at++) residuals[at] = targets.codes[at] - (top.values as Float64Array)[at];
    const equations = slopes.map((row) => [...slopes, residuals].map((column) => dot(row, column)));
    gaining = false;
    for (const damping of [1e-9, 1e-2, 1]) {
      const next = solved(equations, damping).map((move, index) => point[index] + move);
      const error = next.every(Number.isFinite) ? errorWith(next) : Number.NaN;
      if (!(error < least)) continue;
      gaining = error < 0.95 * least;
      [point, least] = [next, error];
      break;
    }
  }
  return rebuilt(top);
}

function squaredError(outputs: CaseValues | undefined, { codes }: Targets): number {
  if (!(outputs instanceof Float64Array)) return Number.NaN;
  let sum = 0;
  for (let at = 0; at < codes.length; at++) sum += (outputs[at] - codes[at]) * (outputs[at] - codes[at]);
  return sum;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** Gauss–Jordan elimination of damped normal equations, each of which ends in its right side. They need no pivoting. */
function solved(equations: readonly (readonly number[])[], damping: number): number[] {
  const rows = equations.map((row, index) => row.with(index, row[index] * (1 + damping) || 1));
  for (let pivot = 0; pivot < rows.length; pivot++) {
    for (const row of rows) {
      const factor = row === rows[pivot] ? 0 : row[pivot] / rows[pivot][pivot];
      for (let column = pivot; column < row.length; column++) row[column] -= factor * rows[pivot][column];
    }
  }
  return rows.map((row, index) => row[rows.length] / row[index]);
}
