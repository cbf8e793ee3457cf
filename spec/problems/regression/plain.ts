import { Forest } from "../../../core/program/forest.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { functionsNamed } from "../../../problems/regression/functions/index.ts";
import { exponential, logOfMagnitudeOrZero } from "../../../problems/regression/kernel/exp-log.ts";
import { applied, kernelWith } from "../../../problems/regression/kernel/kernel.ts";
import { BLOCK_ROWS, MAX_TILE_ROWS, WORKSPACE } from "../../../problems/regression/kernel/layout.ts";
import { cosine, sine } from "../../../problems/regression/kernel/sine.ts";

/** One of the kernel's functions of one argument, applied to each value. */
export function inKernel(operator, values) {
  const slotBytes = 8 * MAX_TILE_ROWS;
  const [tape, slots] = [WORKSPACE, WORKSPACE + 64];
  const { run, words, doubles } = kernelWith(slots + slotBytes);
  words.set([operator, 0, 0, 0], tape / 4);
  const results = new Float64Array(values.length);
  for (let start = 0; start < values.length; start += MAX_TILE_ROWS) {
    const tile = values.slice(start, start + MAX_TILE_ROWS);
    doubles.set(tile, slots / 8);
    run(tape, tape + 16, 0, slots, slotBytes, 8 * tile.length, 0);
    results.set(doubles.subarray(slots / 8, slots / 8 + tile.length), start);
  }
  return results;
}

// Programs amplify a last-place difference without bound, so those that round are borrowed from the kernel, one value at
// a time. kernel.spec.ts holds them to their true values.
const borrowed = (operator) => (x) => applied(operator, x);

const FUNCTIONS = {
  "+": (x, y) => x + y,
  "-": (x, y) => x - y,
  "*": (x, y) => x * y,
  "/": (x, y, overZero) => (y === 0 ? overZero : x / y),
  square: (x) => x * x,
  sqrt: (x) => Math.sqrt(Math.abs(x)),
  sin: borrowed(sine),
  cos: borrowed(cosine),
  exp: borrowed(exponential),
  log: borrowed(logOfMagnitudeOrZero),
  abs: (x) => Math.abs(x),
  min: (x, y) => Math.min(x, y),
  max: (x, y) => Math.max(x, y),
  ...Object.fromEntries(
    functionsNamed(["pow", "tanh", "asin", "acos", "atan"]).map(({ name, kernel, protectedKernel = kernel }) => [
      name,
      (x, y) => applied(protectedKernel, x, y),
    ]),
  ),
};

/** A program's outputs, by walking its tree for each row. */
export function plainOutputs(forest, root, { inputs, target }, overZero = 0) {
  const outputOf = (node, row) => {
    const { name, arity, draw } = forest.primitives.all[forest.symbol(node)];
    if (draw) return forest.value(node);
    if (arity === 0) return inputs.find((input) => input.name === name).values[row];
    const first = outputOf(forest.child(node, 0), row);
    return FUNCTIONS[name](first, arity === 2 && outputOf(forest.child(node, 1), row), overZero);
  };
  return Float64Array.from(target.values, (_, row) => outputOf(root, row));
}

export function plainFitness(forest, root, table, { overZero = 0, tolerance = 0 } = {}) {
  const sums = Array(BLOCK_ROWS).fill(0);
  for (const [row, output] of plainOutputs(forest, root, table, overZero).entries()) {
    const error = output - table.target.values[row];
    if (!(Math.abs(error) < tolerance)) sums[row % BLOCK_ROWS] += error * error;
  }
  return sums.reduce((total, sum) => total + sum);
}

export function fitnessOf(evaluate, roots) {
  const fitness = new Float64Array(roots.length).fill(-1);
  evaluate({ roots: Int32Array.from(roots), fitness });
  return [...fitness];
}

export function planted(primitives, texts) {
  const forest = new Forest(primitives);
  return { forest, roots: [...new Set(texts.map((text) => parseInto(forest, text)))] };
}
