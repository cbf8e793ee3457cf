import type { Random } from "../../random.ts";
import type { Behavior } from "./behavior.ts";
import type { Entry, Shelf } from "./shelf.ts";
import { type BitWishes, ROUNDING, type Wish } from "./wishes.ts";

/** Goes through shelves for the entry that meets some wishes best, and of those that tie for the smallest. */
export class Scan {
  best?: Entry;
  /** For `byMultiple`: what the best is to be multiplied by. */
  factor = 1;
  private least = Number.POSITIVE_INFINITY;
  private ties = 0;
  private readonly random: Random;
  private readonly room: number;
  private readonly old?: Behavior;

  /** @param old What is in the hole now, which would be no change. */
  constructor(random: Random, room: number, old?: Behavior) {
    this.random = random;
    this.room = room;
    this.old = old;
  }

  byBits(shelf: Shelf, end: number, { cared, wanted }: BitWishes): void {
    const bits = shelf.bits();
    const words = cared.length;
    let { least } = this;
    for (let index = 0; index < end; index++) {
      let wrong = 0;
      for (let word = 0; word < words && wrong <= least; word++)
        wrong += countOnes((bits[index * words + word] ^ wanted[word]) & cared[word]);
      if (wrong <= least) least = this.consider(shelf.entries[index], wrong);
    }
  }

  /** By the wishes that it misses. */
  byMisses(shelf: Shelf, end: number, wishes: readonly Wish[]): void {
    const codes = shelf.codes();
    const starts = wishes.map(({ at }) => at * shelf.stride);
    const values = wishes.map(({ value }) => value);
    let { least } = this;
    for (let index = 0; index < end; index++) {
      let missed = 0;
      for (let wish = 0; wish < starts.length && missed <= least; wish++)
        if (!(Math.abs(codes[starts[wish] + index] - values[wish]) <= ROUNDING * Math.abs(values[wish]))) missed++;
      if (missed <= least && missed < starts.length) least = this.consider(shelf.entries[index], missed);
    }
  }

  /** By the program's summed error, as the slopes foretell it. */
  byDistance(shelf: Shelf, end: number, wishes: readonly Wish[]): void {
    const codes = shelf.codes();
    const starts = wishes.map(({ at }) => at * shelf.stride);
    let { least } = this;
    for (let index = 0; index < end; index++) {
      let sum = 0;
      for (let wish = 0; wish < starts.length && sum <= least; wish++)
        sum += wishes[wish].slope * Math.abs(codes[starts[wish] + index] - wishes[wish].value);
      if (sum <= least) least = this.consider(shelf.entries[index], sum);
    }
  }

  /** By the squared error that is left with its best multiple. */
  byMultiple(shelf: Shelf, end: number, wishes: readonly Wish[]): void {
    const codes = shelf.codes();
    const products = new Float64Array(end);
    const squares = new Float64Array(end);
    for (const { at, value, slope } of wishes) {
      for (let index = 0, start = at * shelf.stride; index < end; index++) {
        const weighted = slope * codes[start + index];
        products[index] += weighted * slope * value;
        squares[index] += weighted * weighted;
      }
    }
    for (let index = 0; index < end; index++) {
      const factor = products[index] / squares[index];
      if (!(-factor * products[index] < this.least) || !Number.isFinite(factor)) continue;
      this.consider(shelf.entries[index], -factor * products[index]);
      if (this.best === shelf.entries[index]) this.factor = factor;
    }
  }

  private consider(entry: Entry, cost: number): number {
    const { best, least } = this;
    const tied = cost === least && best !== undefined;
    if (entry.size > (tied ? best.size : this.room) || entry.behavior.key === this.old?.key) return least;
    this.ties = tied && entry.size === best.size ? this.ties + 1 : 1;
    if (this.ties === 1 || this.random.int(this.ties) === 0) this.best = entry;
    this.least = cost;
    return cost;
  }
}

function countOnes(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
