import { scramble } from "../../core/random.ts";
import { scratchWords } from "../../core/scratch.ts";
import type { Census } from "../measure.ts";

/** Distinct subtrees as their 64-bit hashes, two words each, so that they can be compared across actors. */
export type HashSet = Int32Array;

/** Hashing costs a pass over every new node. Where no other actor will compare, a program's node tells it apart. */
export function programsOf({ forest, roots, undivided }: Census): HashSet {
  const byNode = undivided && !forest.tagged;
  const hashes = new Int32Array(2 * roots.length);
  for (let index = 0; index < roots.length; index++) {
    hashes[2 * index] = byNode ? 0 : forest.hashLow(roots[index]);
    hashes[2 * index + 1] = byNode ? scramble(roots[index]) : forest.hashHigh(roots[index]);
  }
  return withoutRepeats(hashes);
}

export function mergeHashSets(a: HashSet, b: HashSet): HashSet {
  const both = new Int32Array(a.length + b.length);
  both.set(a);
  both.set(b, a.length);
  return withoutRepeats(both);
}

export function hashSetSize(hashes: HashSet): number {
  return hashes.length / 2;
}

/** Moves the first of each hash to the front. They are well mixed, so their own bits pick the bucket. */
export function withoutRepeats(hashes: Int32Array): HashSet {
  const mask = -1 >>> Math.clz32((2 * hashes.length) | 1);
  // A bucket holds where its hash ends, which leaves 0 to mean empty.
  const buckets = scratchWords(mask + 1);
  let end = 0;
  for (let next = 0; next < hashes.length; next += 2) {
    const low = hashes[next];
    const high = hashes[next + 1];
    let bucket = high & mask;
    while (buckets[bucket] > 0 && (hashes[buckets[bucket] - 2] !== low || hashes[buckets[bucket] - 1] !== high)) {
      bucket = (bucket + 1) & mask;
    }
    if (buckets[bucket] > 0) continue;
    hashes[end++] = low;
    hashes[end++] = high;
    buckets[bucket] = end;
  }
  return hashes.subarray(0, end);
}
