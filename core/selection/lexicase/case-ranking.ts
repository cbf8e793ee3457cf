const STEPS = 32;

/** The contenders in the order of their errors on one case, which sifts many of them without looking at each. */
export class CaseRanking {
  private readonly order: Int32Array;
  private readonly sorted: Float64Array;
  private readonly step: number;
  /** For each k, a bit for each of the first k × `step` contenders. */
  private readonly prefixes: Int32Array[] = [];
  private readonly passing: Int32Array;

  /** @param words How many hold a bit for each contender. */
  constructor(errors: Float64Array, words: number) {
    this.order = Int32Array.from(errors.keys()).sort((a, b) => +(errors[a] > errors[b]) - +(errors[a] < errors[b]));
    this.sorted = errors.map((_, rank) => errors[this.order[rank]]);
    this.step = Math.ceil(errors.length / STEPS);
    this.passing = new Int32Array(words);
    for (let first = 0; first <= errors.length; first += this.step) {
      this.prefixes.push(this.passing.slice());
      this.admit(first, Math.min(first + this.step, errors.length));
    }
  }

  /** A bit for each contender that is within the slack of the best of `members`. It holds until the next call. */
  within(members: Int32Array, slack: number): Int32Array {
    const { order, sorted, step } = this;
    let low = 0;
    while (((members[order[low] >> 5] >> order[low]) & 1) === 0) low++;
    const limit = sorted[low] + slack;
    for (let high = sorted.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (sorted[middle] <= limit) low = middle + 1;
      else high = middle;
    }
    const steps = Math.floor(low / step);
    this.passing.set(this.prefixes[steps]);
    this.admit(steps * step, low);
    return this.passing;
  }

  private admit(firstRank: number, endRank: number): void {
    const { order, passing } = this;
    for (let rank = firstRank; rank < endRank; rank++) passing[order[rank] >> 5] |= 1 << order[rank];
  }
}
