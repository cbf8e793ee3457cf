import type { CaseEvaluator } from "../../core/problem.ts";

/** The right output for 32 cases at once, given one word for each input. */
export type Answer = (inputs: Int32Array) => number;

/** A word holds every case of this many inputs. The cases of fewer repeat to fill it. */
export const WORD_BITS = 5;

const WITHIN_WORD = Int32Array.of(0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000);

/** One word of an input's truth table. The first inputs change slowest, so a tile settles a multiplexer's address. */
export function inputWord(inputCount: number, input: number, word: number): number {
  const bit = inputCount - 1 - input;
  return bit < WORD_BITS ? WITHIN_WORD[bit] : -((word >> (bit - WORD_BITS)) & 1);
}

export function inputWords(inputCount: number, word: number): Int32Array {
  return new Int32Array(inputCount).map((_, input) => inputWord(inputCount, input, word));
}

/** Shows `visit` every word of each program's truth table. */
export type TruthTables = (roots: Int32Array, visit: (program: number, word: number, bits: number) => void) => void;

/** Spreads truth tables into rows of 0 and 1. Case c is the setting that spells c in binary, first input first. */
export function caseRows(inputCount: number, answer: Answer, tables: TruthTables): CaseEvaluator {
  const caseCount = 1 << inputCount;
  const casesInWord = 1 << Math.min(inputCount, WORD_BITS);
  const nothing = new Int32Array(caseCount / casesInWord);
  const answers = nothing.map((_, word) => answer(inputWords(inputCount, word)));
  const differencesFrom = (reference: Int32Array) => (roots: Int32Array) => {
    const rows = Array.from(roots, () => new Float64Array(caseCount));
    tables(roots, (program, word, bits) => spreadBits(bits ^ reference[word], casesInWord, rows[program], word));
    return rows;
  };
  return { errors: differencesFrom(answers), outputs: differencesFrom(nothing) };
}

function spreadBits(bits: number, count: number, row: Float64Array, word: number): void {
  for (let bit = 0; bit < count; bit++) row[word * count + bit] = (bits >>> bit) & 1;
}
