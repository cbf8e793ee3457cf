import { isContinuous } from "../constant-kinds.ts";
import { type Arithmetic, findArithmetic } from "./arithmetic.ts";
import { bitsOf } from "./behavior.ts";
import { findConcatenation } from "./concatenation.ts";
import type { Library } from "./library.ts";
import type { Sample } from "./sample.ts";
import { findTargets, type Targets } from "./targets.ts";

/** What the smallest subtrees of one type show of it. */
export interface TypeTraits {
  /** Whether its values are 0 and 1, or false and true. */
  readonly binary: boolean;
  /** Whether it has fractions, so that any number may be tried in its place. */
  readonly real: boolean;
  readonly arithmetic: Arithmetic;
  /** The functions that may choose between two of its values by a binary one, each with the slot of that. */
  readonly choices: readonly { readonly symbol: number; readonly slot: number }[];
  /** The symbol of its real constant, or -1. */
  readonly constant: number;
}

/** What a problem is like, as found by trying its primitives and its error. */
export interface Traits {
  readonly targets: Targets;
  /** Whether the targets are numbers, which can be missed by more or less. */
  readonly numeric: boolean;
  readonly types: readonly TypeTraits[];
  /** The symbol that joins texts, if the targets are texts. */
  readonly concatenation?: number;
  /** By symbol: whether it is a real constant. */
  readonly tunable: readonly boolean[];
}

export function traitsOf(sample: Sample, library: Library): Traits | undefined {
  const { all, types } = sample.forest.primitives;
  const targets = findTargets(sample, library.tables[types.root].entries);
  if (!targets) return undefined;
  const tunable = all.map(isContinuous);
  const binary = library.tables.map(({ entries }) => entries.every(({ behavior }) => bitsOf(behavior)));
  const facts = library.tables.map(({ entries }, type) => ({
    binary: binary[type],
    choices: types.within(Number.POSITIVE_INFINITY).functions[type].flatMap((symbol) => {
      const slot = types.parameters[symbol].findIndex((parameter) => binary[parameter]);
      const branches = types.parameters[symbol].filter((parameter, other) => parameter === type && other !== slot);
      return slot >= 0 && branches.length >= 2 ? [{ symbol, slot }] : [];
    }),
    real: entries.some(({ behavior }) => behavior.codes.some((code) => Math.abs(code % 1) > 0)),
    arithmetic: findArithmetic(sample, library, type),
    constant: tunable.findIndex((isReal, symbol) => isReal && types.results[symbol] === type),
  }));
  const numeric = targets.values instanceof Float64Array && !facts[types.root].binary;
  return { targets, numeric, types: facts, tunable, concatenation: findConcatenation(sample, library, targets) };
}
