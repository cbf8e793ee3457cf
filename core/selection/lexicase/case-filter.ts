/** One case, as the contenders meet it. */
export interface CaseThreshold {
  readonly errors: Float64Array;
  /** How far behind the best an error may be, and still pass. */
  readonly slack: number;
  /** A bit for each contender that passes when all take part. */
  readonly leaders: Int32Array;
  /** Whether all the others have one and the same error, as in a case that is passed or failed. */
  readonly restAreLevel: boolean;
}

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
  return { errors, slack, leaders, restAreLevel };
}

/** The contenders still in a lexicase selection, as bits, so that most cases sift 32 of them at a step. */
export class CaseFilter {
  /** Only the first `length` words have a bit set. `positions` says which word of the whole set each is. */
  private readonly words: Int32Array;
  private readonly positions: Int32Array;
  private length = 0;

  constructor(contenders: number) {
    this.words = new Int32Array(wordsFor(contenders));
    this.positions = new Int32Array(wordsFor(contenders));
  }

  /** Starts over, with those that pass a first case. */
  open({ leaders }: CaseThreshold): void {
    this.length = 0;
    for (let position = 0; position < leaders.length; position++) this.append(position, leaders[position]);
  }

  /** Keeps those within the slack of the best that is still in. */
  sift(threshold: CaseThreshold): void {
    if (threshold.slack === 0 && (this.keepLeaders(threshold.leaders) || threshold.restAreLevel)) return;
    this.keepUpTo(threshold.errors, this.least(threshold.errors) + threshold.slack);
  }

  get decided(): boolean {
    return this.length === 1 && withoutLowest(this.words[0]) === 0;
  }

  remaining(): number[] {
    const contenders: number[] = [];
    for (let index = 0; index < this.length; index++) {
      for (let bits = this.words[index]; bits !== 0; bits = withoutLowest(bits)) {
        contenders.push(32 * this.positions[index] + lowestBit(bits));
      }
    }
    return contenders;
  }

  /** Does nothing, and says so, if none of the leaders is still in. */
  private keepLeaders(leaders: Int32Array): boolean {
    const { words, positions, length } = this;
    this.length = 0;
    for (let index = 0; index < length; index++)
      this.append(positions[index], words[index] & leaders[positions[index]]);
    if (this.length > 0) return true;
    this.length = length;
    return false;
  }

  private least(errors: Float64Array): number {
    let least = Number.POSITIVE_INFINITY;
    for (let index = 0; index < this.length; index++) {
      const first = 32 * this.positions[index];
      for (let bits = this.words[index]; bits !== 0; bits = withoutLowest(bits)) {
        const error = errors[first + lowestBit(bits)];
        if (error < least) least = error;
      }
    }
    return least;
  }

  private keepUpTo(errors: Float64Array, limit: number): void {
    const { words, positions, length } = this;
    this.length = 0;
    for (let index = 0; index < length; index++) {
      let kept = 0;
      for (let bits = words[index]; bits !== 0; bits = withoutLowest(bits)) {
        const bit = lowestBit(bits);
        kept |= Number(errors[32 * positions[index] + bit] <= limit) << bit;
      }
      this.append(positions[index], kept);
    }
  }

  private append(position: number, word: number): void {
    if (word === 0) return;
    this.positions[this.length] = position;
    this.words[this.length++] = word;
  }
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

function withoutLowest(bits: number): number {
  return bits & (bits - 1);
}
