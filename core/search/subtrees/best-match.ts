import { countOnes } from "../../count-ones.ts";
import type { Random } from "../../random.ts";
import type { Behavior } from "./behavior.ts";
import { type DesiredBits, type DesiredOutput, ROUNDING } from "./desired-outputs.ts";
import type { Entry, SubtreeTable } from "./subtree-table.ts";

/** Searches tables for the entry that comes nearest to some desired outputs, and of those that tie for the smallest. */
export class BestMatch {
  best?: Entry;
  /** For `byMultiple`: what the best is to be multiplied by, and what is then to be added. */
  factor = 1;
  shift = 0;
  private least = Number.POSITIVE_INFINITY;
  private ties = 0;
  private readonly random: Random;
  private readonly room: number;
  private readonly old?: Behavior;

  /** @param old The subtree that is to be replaced, which would be no change. */
  constructor(random: Random, room: number, old?: Behavior) {
    this.random = random;
    this.room = room;
    this.old = old;
  }

  byBits(table: SubtreeTable, end: number, { cared, wanted }: DesiredBits): void {
    const bits = table.bits();
    const words = cared.length;
    let { least } = this;
    for (let index = 0; index < end; index++) {
      let wrong = 0;
      for (let word = 0; word < words && wrong <= least; word++)
        wrong += countOnes((bits[index * words + word] ^ wanted[word]) & cared[word]);
      if (wrong > least) continue;
      const entry = table.entries[index];
      // No later entry would fit, or beat a perfect match.
      if (table.smallestFirst && entry.size > (least === 0 && this.best ? this.best.size : this.room)) return;
      least = this.consider(entry, wrong);
    }
  }

  /** By the desired outputs that it misses. */
  byMisses(table: SubtreeTable, end: number, desired: readonly DesiredOutput[]): void {
    const codes = table.codes();
    const starts = desired.map(({ at }) => at * table.stride);
    const values = desired.map(({ value }) => value);
    let { least } = this;
    for (let index = 0; index < end; index++) {
      let missed = 0;
      for (let row = 0; row < starts.length && missed <= least; row++)
        if (!(Math.abs(codes[starts[row] + index] - values[row]) <= ROUNDING * Math.abs(values[row]))) missed++;
      if (missed <= least && missed < starts.length) least = this.consider(table.entries[index], missed);
    }
  }

  /** By the program's summed error, as the slopes foretell it. */
  byDistance(table: SubtreeTable, end: number, desired: readonly DesiredOutput[]): void {
    const codes = table.codes();
    const starts = desired.map(({ at }) => at * table.stride);
    let { least } = this;
    for (let index = 0; index < end; index++) {
      let sum = 0;
      for (let row = 0; row < starts.length && sum <= least; row++)
        sum += desired[row].slope * Math.abs(codes[starts[row] + index] - desired[row].value);
      if (sum <= least) least = this.consider(table.entries[index], sum);
    }
  }

  /** By the squared error that is left with its best multiple, to which the best constant is added if it is `shifted`. */
  byMultiple(table: SubtreeTable, end: number, desired: readonly DesiredOutput[], shifted: boolean): void {
    const codes = table.codes();
    const weights = Float64Array.from(desired, ({ slope }) => slope * slope);
    const starts = Int32Array.from(desired, ({ at }) => at * table.stride);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const centre = shifted ? desired.reduce((sum, { value }, row) => sum + weights[row] * value, 0) / total : 0;
    const wanted = Float64Array.from(desired, ({ value }) => value - centre);
    for (let index = 0; index < end; index++) {
      let sum = 0;
      let squares = 0;
      let products = 0;
      for (let row = 0; row < starts.length; row++) {
        const code = codes[starts[row] + index];
        sum += weights[row] * code;
        squares += weights[row] * code * code;
        products += weights[row] * code * wanted[row];
      }
      const mean = shifted ? sum / total : 0;
      const spread = squares - mean * sum;
      const factor = products / spread;
      if (!(-factor * products < this.least && spread > ROUNDING * squares)) continue;
      const shift = centre - factor * mean;
      if (Number.isFinite(factor + shift)) this.consider(table.entries[index], -factor * products);
      if (this.best === table.entries[index]) [this.factor, this.shift] = [factor, shift];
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
