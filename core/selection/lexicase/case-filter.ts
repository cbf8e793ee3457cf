import { countOnes } from "../../count-ones.ts";
import { CaseRanking } from "./case-ranking.ts";

/** One case, as the contenders meet it. */
export interface CaseThreshold {
  readonly errors: Float64Array;
  /** How far behind the best an error may be, and still pass. */
  readonly slack: number;
  /** A bit for each contender that passes when all take part. */
  readonly leaders: Int32Array;
  /** Whether all the others have one and the same error, as in a case that is passed or failed. */
  readonly restAreLevel: boolean;
  /** How many contenders it has looked at in crowds, and its ranking once that pays. */
  looks: number;
  ranking: CaseRanking | undefined;
}

/** Ranking a contender costs about as much as so many looks at one. */
const LOOKS_PER_RANK = 16;
/** A ranking sifts as quickly as so many contenders are looked at, and one more for each 64 that it holds. */
const LEAST_CROWD = 12;

const wordsFor = (contenders: number): number => (contenders + 31) >> 5;

export function thresholdOf(errors: Float64Array, slack: number): CaseThreshold {
  let least = Number.POSITIVE_INFINITY;
  let most = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < errors.length; index++) {
    least = Math.min(least, errors[index]);
    most = Math.max(most, errors[index]);
  }
  const leaders = new Int32Array(wordsFor(errors.length));
  let restAreLevel = true;
  for (let index = 0; index < errors.length; index++) {
    if (errors[index] <= least + slack) leaders[index >> 5] |= 1 << index;
    else if (errors[index] !== most) restAreLevel = false;
  }
  return { errors, slack, leaders, restAreLevel, looks: 0, ranking: undefined };
}

/** The contenders still in a lexicase selection, as bits, so that most cases sift 32 of them at a step. */
export class CaseFilter {
  private readonly words: Int32Array;
  /** The first `length` of these say which words have a bit set. */
  private readonly positions: Int32Array;
  private length = 0;
  private size = 0;

  constructor(contenders: number) {
    this.words = new Int32Array(wordsFor(contenders));
    this.positions = new Int32Array(wordsFor(contenders));
  }

  /** Starts over, with those that pass a first case. */
  open({ leaders }: CaseThreshold): void {
    this.empty();
    for (let position = 0; position < leaders.length; position++) this.append(position, leaders[position]);
  }

  /** Keeps those within the slack of the best that is still in. */
  sift(threshold: CaseThreshold): void {
    if (threshold.slack === 0 && (this.keep(threshold.leaders) || threshold.restAreLevel)) return;
    const { errors, slack } = threshold;
    const { words, size } = this;
    const isCrowd = size > LEAST_CROWD + (errors.length >> 6);
    if (isCrowd) threshold.looks += size;
    if (isCrowd && threshold.looks > LOOKS_PER_RANK * errors.length) {
      threshold.ranking ??= new CaseRanking(errors, words.length);
      this.keep(threshold.ranking.within(words, slack));
    } else {
      this.keepUpTo(errors, this.least(errors) + slack);
    }
  }

  get decided(): boolean {
    return this.size === 1;
  }

  remaining(): number[] {
    const contenders: number[] = [];
    for (let index = 0; index < this.length; index++) {
      for (let bits = this.words[this.positions[index]]; bits !== 0; bits = withoutLowest(bits)) {
        contenders.push(32 * this.positions[index] + lowestBit(bits));
      }
    }
    return contenders;
  }

  /** Keeps those that have a bit in `passing`. Does nothing, and says so, if none of them is still in. */
  private keep(passing: Int32Array): boolean {
    const { words, positions, length } = this;
    let index = 0;
    while (index < length && (words[positions[index]] & passing[positions[index]]) === 0) index++;
    if (index === length) return false;
    this.empty();
    for (index = 0; index < length; index++)
      this.append(positions[index], words[positions[index]] & passing[positions[index]]);
    return true;
  }

  private least(errors: Float64Array): number {
    let least = Number.POSITIVE_INFINITY;
    for (let index = 0; index < this.length; index++) {
      const first = 32 * this.positions[index];
      for (let bits = this.words[this.positions[index]]; bits !== 0; bits = withoutLowest(bits)) {
        const error = errors[first + lowestBit(bits)];
        if (error < least) least = error;
      }
    }
    return least;
  }

  private keepUpTo(errors: Float64Array, limit: number): void {
    const { words, positions, length } = this;
    this.empty();
    for (let index = 0; index < length; index++) {
      let kept = 0;
      for (let bits = words[positions[index]]; bits !== 0; bits = withoutLowest(bits)) {
        const bit = lowestBit(bits);
        kept |= Number(errors[32 * positions[index] + bit] <= limit) << bit;
      }
      this.append(positions[index], kept);
    }
  }

  private empty(): void {
    this.length = 0;
    this.size = 0;
  }

  private append(position: number, word: number): void {
    this.size += countOnes(word);
    this.words[position] = word;
    if (word !== 0) this.positions[this.length++] = position;
  }
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

function withoutLowest(bits: number): number {
  return bits & (bits - 1);
}
