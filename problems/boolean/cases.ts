import { caseBit } from "./bit-kernels.ts";

/** The right output for 32 cases at once, given one word for each input. */
export type Answer = (inputs: Int32Array) => number;

/** The cases of up to 12 inputs make one tile, of 512 bytes a table. */
const TILE_BITS = 12;

/**
 * Every setting of the inputs, cut into tiles. The last inputs vary within a tile and the first are constant in it,
 * which settles a multiplexer's address.
 */
export class Cases {
  readonly inputCount: number;
  /** How many inputs are constant within a tile. */
  readonly fixedCount: number;
  readonly tileCount: number;
  readonly tileWords: number;
  /** How often each case appears: fewer than 32 cases repeat to fill their word. */
  readonly copies: number;
  /** One tile's table of each varying input, end to end. */
  readonly varyingInputs: Int32Array;
  /** The right outputs of all tiles, end to end. */
  readonly answers: Int32Array;

  constructor(inputCount: number, answer: Answer) {
    const varyingCount = Math.min(inputCount, TILE_BITS);
    const tileWords = Math.ceil((1 << varyingCount) / 32);
    this.inputCount = inputCount;
    this.fixedCount = inputCount - varyingCount;
    this.tileCount = 1 << this.fixedCount;
    this.tileWords = tileWords;
    this.copies = Math.ceil(32 / (1 << inputCount));
    this.varyingInputs = new Int32Array(varyingCount * tileWords).map((_, index) =>
      this.inputWord(this.fixedCount + Math.floor(index / tileWords), index % tileWords),
    );
    const inputs = new Int32Array(inputCount);
    this.answers = new Int32Array(this.tileCount * tileWords).map((_, word) => {
      for (let input = 0; input < inputCount; input++) inputs[input] = this.inputWord(input, word);
      return answer(inputs);
    });
  }

  /** The value of an input that is constant within the tile. */
  isOn(input: number, tile: number): boolean {
    return this.inputWord(input, tile * this.tileWords) !== 0;
  }

  private inputWord(input: number, word: number): number {
    return caseBit(this.inputCount - 1 - input, word);
  }
}
