let kept: WeakRef<Int32Array> | undefined;

/**
 * At least so many words of zero, which are the caller's until the next call on this thread. Fresh arrays of the size
 * of a forest or a population would set off a full garbage collection every few generations.
 */
export function scratchWords(count: number): Int32Array {
  const words = kept?.deref();
  if (words && words.length >= count) return words.fill(0, 0, count);
  const larger = new Int32Array(count + (count >> 2));
  kept = new WeakRef(larger);
  return larger;
}
