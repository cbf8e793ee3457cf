import { figure } from "../../core/numbers.ts";
import type { Estimate } from "../../metrics/statistics/estimates.ts";

/** Everything in a table or a figure is plain text, never markup. */
export interface ReportTable {
  readonly title: string;
  readonly caption?: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

/** A point whose `y` is not finite leaves a gap. `low` and `high` draw a band. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly low?: number;
  readonly high?: number;
}

export interface Line {
  /** Lines with the same label look alike throughout a figure. */
  readonly label: string;
  readonly points: readonly Point[];
}

export interface Panel {
  readonly title: string;
  /** The axes' labels. */
  readonly x: string;
  readonly y: string;
  /** Fixes the y axis. @default fits the lines, on a logarithmic scale if they span many powers of ten */
  readonly range?: readonly [number, number];
  /** `strands` are faint lines, for many runs at once. @default "lines" */
  readonly style?: "lines" | "strands" | "dots";
  readonly lines: readonly Line[];
}

export interface Figure {
  /** Gives its file a name. */
  readonly name: string;
  readonly title: string;
  readonly caption?: string;
  readonly panels: readonly Panel[];
}

export function withInterval({ value, low, high }: Estimate, show = figure): string {
  if (Number.isNaN(value)) return figure(value);
  return Number.isFinite(low + high) ? `${show(value)} (${show(low)} to ${show(high)})` : show(value);
}

export function twoPlaces(value: number): string {
  return value.toFixed(2);
}
