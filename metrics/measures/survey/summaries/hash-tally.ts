/** How often each subtree occurs, by its 64-bit hash (two words each), in no particular order. */
export interface HashTally {
  readonly hashes: Int32Array;
  readonly counts: Float64Array;
}

export class HashCounter {
  private readonly hashes: Int32Array;
  private readonly counts: Float64Array;
  /** One more than the entry of a hash, which leaves 0 to mean empty. At most half are in use. */
  private readonly buckets: Int32Array;
  private size = 0;

  constructor(capacity: number) {
    this.hashes = new Int32Array(2 * capacity);
    this.counts = new Float64Array(capacity);
    this.buckets = new Int32Array(2 << (32 - Math.clz32(capacity)));
  }

  add(low: number, high: number, count: number): void {
    const { hashes, buckets } = this;
    const mask = buckets.length - 1;
    let bucket = high & mask;
    for (; buckets[bucket] > 0; bucket = (bucket + 1) & mask) {
      const entry = buckets[bucket] - 1;
      if (hashes[2 * entry] !== low || hashes[2 * entry + 1] !== high) continue;
      this.counts[entry] += count;
      return;
    }
    hashes[2 * this.size] = low;
    hashes[2 * this.size + 1] = high;
    this.counts[this.size] = count;
    buckets[bucket] = ++this.size;
  }

  tally(): HashTally {
    return { hashes: this.hashes.slice(0, 2 * this.size), counts: this.counts.slice(0, this.size) };
  }
}

export function mergeHashTallies(a: HashTally, b: HashTally): HashTally {
  const both = new HashCounter(a.counts.length + b.counts.length);
  for (const { hashes, counts } of [a, b]) {
    for (let entry = 0; entry < counts.length; entry++)
      both.add(hashes[2 * entry], hashes[2 * entry + 1], counts[entry]);
  }
  return both.tally();
}
