/** The median of at least one number, in linear time. It reorders them. */
export function median(values: Float64Array): number {
  const middle = values.length >> 1;
  settle(values, middle);
  if (values.length % 2 === 1) return values[middle];
  let below = values[0];
  for (let index = 1; index < middle; index++) below = Math.max(below, values[index]);
  return below / 2 + values[middle] / 2;
}

/** Hoare's selection: puts at `rank` the value that sorting would, with none greater before it. */
function settle(values: Float64Array, rank: number): void {
  for (let low = 0, high = values.length - 1; low < high; ) {
    const pivot = values[rank];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (pivot < values[right]) right--;
      if (left > right) break;
      const swapped = values[left];
      values[left++] = values[right];
      values[right--] = swapped;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
}
