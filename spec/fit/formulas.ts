import fc from "fast-check";
import { Forest } from "../../core/program/forest.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { Random } from "../../core/random.ts";
import { formulaPrimitives } from "../../fit/search/primitives.ts";
import { FUNCTION_NAMES } from "../../problems/regression/functions/index.ts";
import { outputsOf } from "../../problems/regression/run-tape.ts";
import { programTexts } from "../arbitraries.ts";

export const primitives = formulaPrimitives(FUNCTION_NAMES, ["a", "b"]);

export const constants = fc.oneof(
  fc.integer({ min: -3000, max: 3000 }).map((thousandths) => thousandths / 1000),
  fc.constantFrom(0, 1, -1, 2),
);
export const formulas = programTexts(primitives, { constants, maxDepth: 5 });

export function plantedOne(text, set = primitives) {
  const forest = new Forest(set);
  return { forest, root: parseInto(forest, text) };
}

export const valuesOf = (forest, root, inputs) => outputsOf(forest, forest.primitives, Int32Array.of(root), inputs)[0];

/** A column for each range, uniform within it. */
export function columnsIn(ranges, rows, seed = 1) {
  const random = new Random({ seed, purpose: "columns" });
  return ranges.map(([low, high]) => Float64Array.from({ length: rows }, () => low + (high - low) * random.float()));
}

/** A table of `y`, whose value for a row is `law(inputs…, noise)` with the noise uniform from −1 to 1. */
export function tableOf(ranges, rows, law) {
  const columns = columnsIn([...Object.values(ranges), [-1, 1]], rows);
  return {
    inputs: Object.keys(ranges).map((name, index) => ({ name, values: columns[index] })),
    target: { name: "y", values: columns[0].map((_, row) => law(...columns.map((column) => column[row]))) },
  };
}

export const rowOf = ({ inputs }, row) => Object.fromEntries(inputs.map(({ name, values }) => [name, values[row]]));

/**
 * A formula's value in one row, with a bound on how far rounding can have moved it. That is infinite where the formula
 * has no value, or is so near to having none that two ways of computing it may rightly differ.
 */
export function valueAndDoubt({ name, value, children }, row) {
  if (children.length === 0) return [value ?? row[name], 1e-15 * Math.abs(value ?? row[name])];
  const [[x, dx], [y, dy] = []] = children.map((child) => valueAndDoubt(child, row));
  const clearOfZero = (number, doubt) => (Math.abs(number) > 1000 * doubt ? 1 : NaN);
  const [result, doubt] = {
    "+": () => [x + y, dx + dy],
    "-": () => [x - y, dx + dy],
    "*": () => [x * y, Math.abs(y) * dx + Math.abs(x) * dy + dx * dy],
    "/": () => [x / y, (clearOfZero(y, dy) * (dx + Math.abs(x / y) * dy)) / Math.abs(y)],
    square: () => [x * x, (2 * Math.abs(x) + dx) * dx],
    sqrt: () => [Math.sqrt(x), (clearOfZero(x, dx) * dx) / Math.sqrt(x)],
    log: () => [Math.log(x), (clearOfZero(x, dx) * dx) / x],
    exp: () => [Math.exp(x), Math.exp(x) * Math.expm1(dx)],
    sin: () => [Math.sin(x), dx],
    cos: () => [Math.cos(x), dx],
    pow: () => [x ** y, clearOfZero(x, dx) * x ** y * Math.expm1(Math.abs((y * dx) / x) + Math.abs(Math.log(x)) * dy)],
    abs: () => [Math.abs(x), dx],
    tanh: () => [Math.tanh(x), dx],
    asin: () => [Math.asin(x), (clearOfZero(1 - Math.abs(x), dx) * dx) / Math.sqrt(1 - x * x)],
    acos: () => [Math.acos(x), (clearOfZero(1 - Math.abs(x), dx) * dx) / Math.sqrt(1 - x * x)],
    atan: () => [Math.atan(x), dx],
    min: () => [Math.min(x, y), dx + dy],
    max: () => [Math.max(x, y), dx + dy],
  }[name]();
  const inRange = Math.abs(result) < 1e100 && doubt < Infinity;
  return inRange ? [result, doubt + 1e-15 * Math.abs(result) + 1e-100] : [NaN, Infinity];
}
