import type { Node } from "../../program/forest.ts";
import type { Type } from "../../program/type-system.ts";
import type { Random } from "../../random.ts";
import { agree, type DesiredOutput } from "./desired-outputs.ts";
import type { KnownSubtrees } from "./known-subtrees.ts";
import type { Library } from "./library.ts";
import type { Sample } from "./sample.ts";
import { type Entry, nodeOf } from "./subtree-table.ts";

const OPERATIONS = ["sum", "difference", "product", "quotient"] as const;
type Operation = (typeof OPERATIONS)[number];

/** The symbols that behave as these operations on one type, whatever they are called. */
export type Arithmetic = Partial<Record<Operation, number>>;

/** A protected function departs from its operation on a few cases. */
const AGREEMENT = 0.75;
/** How many subtrees of each table are tried as the second operand. */
const OPERANDS = 100;

function resultOf(operation: Operation, a: number, b: number): number {
  if (operation === "sum" || operation === "difference") return operation === "sum" ? a + b : a - b;
  return operation === "product" ? a * b : a / b;
}

/** The first operand that gives a result with the second. */
function firstOperand(operation: Operation, result: number, b: number): number {
  if (operation === "sum" || operation === "difference") return operation === "sum" ? result - b : result + b;
  return operation === "product" ? result / b : result * b;
}

export function findArithmetic(sample: Sample, library: Library, type: Type): Arithmetic {
  const { types } = sample.forest.primitives;
  const [a, b] = library.tables[type].entries
    .map(({ behavior }) => behavior.values)
    .filter((values) => values instanceof Float64Array)
    .filter(
      (values) => values.some((value) => value !== values[0]) && values.some((value) => value !== 0 && value !== 1),
    );
  const found: Arithmetic = {};
  for (const symbol of b ? types.within(Number.POSITIVE_INFINITY).functions[type] : []) {
    if (String(types.parameters[symbol]) !== String([type, type])) continue;
    const results = sample.apply(symbol, [a, b]);
    if (!(results instanceof Float64Array)) continue;
    for (const operation of OPERATIONS) {
      const agreeing = results.filter((result, at) => agree(result, resultOf(operation, a[at], b[at])));
      if (agreeing.length > AGREEMENT * results.length) found[operation] ??= symbol;
    }
  }
  return found;
}

/**
 * Meets in the middle: finds an operation of two known subtrees that gives all the desired outputs. Each second operand says
 * what the first would have to be, and that is looked up.
 */
export function findPair(
  random: Random,
  known: KnownSubtrees,
  type: Type,
  arithmetic: Arithmetic,
  desired: readonly DesiredOutput[],
): Node | undefined {
  if (desired[2]?.at !== 2) return undefined;
  const [first, second, third] = desired.slice(0, 3).map(({ value }) => value);
  const tables = [known.library.tables[type], known.evolved[type]];
  const meets = (operation: Operation, a: Entry, b: Entry): boolean =>
    desired.every(({ at, value }) => {
      const result = resultOf(operation, a.behavior.codes[at], b.behavior.codes[at]);
      return Math.abs(result - value) <= 1e-6 * (Math.abs(value) + Math.abs(b.behavior.codes[at]));
    });
  for (const operation of OPERATIONS) {
    const symbol = arithmetic[operation];
    if (symbol === undefined) continue;
    for (const { entries } of tables) {
      const count = Math.min(entries.length, OPERANDS);
      const start = random.int(Math.min(entries.length - count, (1 << random.int(12)) - 1) + 1);
      for (let index = start; index < start + count; index++) {
        const b = entries[index];
        const { codes } = b.behavior;
        const x = firstOperand(operation, first, codes[0]);
        const y = firstOperand(operation, second, codes[1]);
        const z = firstOperand(operation, third, codes[2]);
        const a = tables[0].withStart(x, y, z) ?? tables[1].withStart(x, y, z);
        const { forest } = known.sample;
        if (a && meets(operation, a, b)) return forest.add(symbol, [nodeOf(forest, a), nodeOf(forest, b)]);
      }
    }
  }
  return undefined;
}
