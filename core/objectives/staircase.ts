/** Points in a plane of which none covers another: by ascending x, and so by descending y. */
export class Staircase {
  private readonly xs: number[] = [];
  private readonly ys: number[] = [];

  /** Whether some point is no greater in either coordinate. */
  covers(x: number, y: number): boolean {
    const next = this.firstBeyond(x);
    return next > 0 && this.ys[next - 1] <= y;
  }

  /**
   * Adds a point that is not covered, and drops those that it covers.
   * @returns The area, up to the corner (`right`, `top`), that only the new point covers.
   */
  add(x: number, y: number, right = 0, top = 0): number {
    const { xs, ys } = this;
    const next = this.firstBeyond(x);
    const first = next > 0 && xs[next - 1] === x ? next - 1 : next;
    let [left, ceiling, end, area] = [x, first > 0 ? ys[first - 1] : top, first, 0];
    for (; end < xs.length && ys[end] >= y; end++) {
      area += (xs[end] - left) * (ceiling - y);
      left = xs[end];
      ceiling = ys[end];
    }
    area += ((end < xs.length ? xs[end] : right) - left) * (ceiling - y);
    xs.splice(first, end - first, x);
    ys.splice(first, end - first, y);
    return area;
  }

  private firstBeyond(x: number): number {
    let low = 0;
    for (let high = this.xs.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.xs[middle] <= x) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
