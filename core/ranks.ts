/** Ranks from 1 upward, where equal values share the mean of their ranks. No value may be NaN. */
export function ranks(values: ArrayLike<number>): Float64Array {
  // Infinity − Infinity is NaN, which `sort` reads as "equal".
  const order = Array.from(values, (_, index) => index).sort((a, b) => values[a] - values[b]);
  const ranked = new Float64Array(order.length);
  for (let first = 0, end = 1; first < order.length; first = end++) {
    while (end < order.length && values[order[end]] === values[order[first]]) end++;
    for (let place = first; place < end; place++) ranked[order[place]] = (first + end + 1) / 2;
  }
  return ranked;
}

/** At most `most` of so many places, evenly spread, with the first and the last. */
export function evenlySpread(places: number, most: number): number[] {
  const count = Math.min(places, most);
  return Array.from({ length: count }, (_, index) => Math.floor((index * (places - 1)) / Math.max(count - 1, 1)));
}

/** The least and the greatest. NaN if a value is, and from ∞ to −∞ if there is none. */
export function rangeOf(values: ArrayLike<number>): [low: number, high: number] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let place = 0; place < values.length; place++) {
    low = Math.min(low, values[place]);
    high = Math.max(high, values[place]);
  }
  return [low, high];
}
