/** Names a stream of random numbers. Equal keys give equal streams, so no generator state is ever saved or shared. */
export interface RandomKey {
  readonly seed: number;
  /** What the numbers are for. A new purpose disturbs no other stream. */
  readonly purpose: string;
  readonly deme?: number;
  readonly generation?: number;
}

const TWO_TO_32 = 2 ** 32;

/** A keyed stream: Doty-Humphrey's small fast counting generator (sfc32), started from a hash of the key. */
export class Random {
  private keyLow = 0x243f6a88;
  private keyHigh = 0x13198a2e;
  private a = 0;
  private b = 0;
  private c = 0;
  private counter = 0;

  constructor({ seed, purpose, deme = 0, generation = 0 }: RandomKey) {
    for (let index = 0; index < purpose.length; index++) this.absorb(purpose.charCodeAt(index));
    this.absorb(seed % TWO_TO_32);
    this.absorb(Math.floor(seed / TWO_TO_32));
    this.absorb(deme);
    this.absorb(generation);
    this.forCell(-1);
  }

  /** Restarts as the stream of one cell, which is the same whichever block holds that cell. */
  forCell(cell: number): this {
    this.a = scramble(this.keyLow ^ cell);
    this.b = scramble((this.keyHigh + this.a) | 0);
    this.c = scramble(this.keyLow ^ this.b);
    this.counter = 1;
    return this;
  }

  /** A whole number from 0 up to, but not including, `bound` (at most 2³¹). */
  int(bound: number): number {
    return ((this.next() >>> 0) * (bound / TWO_TO_32)) | 0;
  }

  /** A number from 0 up to, but not including, 1, with 53 random bits. */
  float(): number {
    return ((this.next() >>> 5) * 2 ** 26 + (this.next() >>> 6)) / 2 ** 53;
  }

  chance(probability: number): boolean {
    return this.next() >>> 0 < probability * TWO_TO_32;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.int(items.length)];
  }

  private next(): number {
    const { a, b, c, counter } = this;
    const output = (((a + b) | 0) + counter) | 0;
    this.counter = (counter + 1) | 0;
    this.a = b ^ (b >>> 9);
    this.b = (c + (c << 3)) | 0;
    this.c = (((c << 21) | (c >>> 11)) + output) | 0;
    return output;
  }

  private absorb(word: number): void {
    this.keyLow = scramble(this.keyLow ^ word) ^ this.keyHigh;
    this.keyHigh = scramble((this.keyHigh + this.keyLow) | 0);
  }
}

/** A bijection on 32 bits in which each input bit flips about half of the output. */
export function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
