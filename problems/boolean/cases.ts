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
