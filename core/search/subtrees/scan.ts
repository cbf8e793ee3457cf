import type { Random } from "../../random.ts";
import type { Behavior } from "./behavior.ts";
import type { Entry, Shelf } from "./shelf.ts";
import { type BitWishes, ROUNDING, type Wish } from "./wishes.ts";

/** Goes through shelves for the entry that meets some wishes best, and of those that tie for the smallest. */
export class Scan {
  best?: Entry;
  /** For `byMultiple`: what the best is to be multiplied by, and what is then to be added. */
  factor = 1;
  shift = 0;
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

  /** By the squared error that is left with its best multiple, to which the best constant is added if it is `shifted`. */
  byMultiple(shelf: Shelf, end: number, wishes: readonly Wish[], shifted: boolean): void {
    const codes = shelf.codes();
    const weights = wishes.map(({ slope }) => slope * slope);
    const starts = wishes.map(({ at }) => at * shelf.stride);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const centre = shifted ? wishes.reduce((sum, { value }, wish) => sum + weights[wish] * value, 0) / total : 0;
    const wanted = wishes.map(({ value }) => value - centre);
    for (let index = 0; index < end; index++) {
      let [sum, squares, products] = [0, 0, 0];
      for (let wish = 0; wish < starts.length; wish++) {
        const code = codes[starts[wish] + index];
        sum += weights[wish] * code;
        squares += weights[wish] * code * code;
        products += weights[wish] * code * wanted[wish];
      }
      const mean = shifted ? sum / total : 0;
      const spread = squares - mean * sum;
      const factor = products / spread;
      if (!(-factor * products < this.least && spread > ROUNDING * squares)) continue;
      const shift = centre - factor * mean;
      if (Number.isFinite(factor + shift)) this.consider(shelf.entries[index], -factor * products);
      if (this.best === shelf.entries[index]) [this.factor, this.shift] = [factor, shift];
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
