import { rangeOf } from "../../../core/ranks.ts";

const WIDTH = 24;
const BARS = "▁▂▃▄▅▆▇█";

/** A series of any length in bounded memory: its ends, and evenly spaced samples of the rest. */
export class Trend {
  first = Number.NaN;
  last = Number.NaN;
  private samples: number[] = [];
  private spacing = 1;
  private seen = 0;

  add(value: number): void {
    if (this.seen === 0) this.first = value;
    this.last = value;
    if (this.seen++ % this.spacing === 0) this.samples.push(value);
    if (this.samples.length < 4 * WIDTH) return;
    this.samples = this.samples.filter((_, index) => index % 2 === 0);
    this.spacing *= 2;
  }

  sparkline(): string {
    const series = [...this.samples.slice(0, -1), this.last];
    const width = Math.min(WIDTH, series.length);
    const points = Array.from(
      { length: width },
      (_, bar) => series[Math.round((bar * (series.length - 1)) / Math.max(width - 1, 1))],
    );
    const [low, high] = rangeOf(points.filter(Number.isFinite));
    const level = (value: number): number =>
      high > low ? Math.round(((value - low) / (high - low)) * (BARS.length - 1)) : 0;
    return points.map((value) => (Number.isFinite(value) ? BARS[level(value)] : " ")).join("");
  }
}
