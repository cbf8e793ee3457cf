import { figure } from "../../core/numbers.ts";
import type { Estimate } from "../../metrics/statistics/estimates.ts";

/** More labelled lines than this cannot be told apart in one panel. */
export const MOST_LINES = 6;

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

export interface FigurePanel {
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
  readonly panels: readonly FigurePanel[];
}

export function withInterval({ value, low, high }: Estimate, show = figure): string {
  if (Number.isNaN(value)) return figure(value);
  return Number.isFinite(low + high) ? `${show(value)} (${show(low)} to ${show(high)})` : show(value);
}

export function twoPlaces(value: number): string {
  return value.toFixed(2);
}

export function percent(share: number): string {
  // Rounding must not turn "nearly always" into "always".
  const digits = share > 0 && share < 1 && Math.round(100 * share) % 100 === 0 ? 1 : 0;
  return `${(100 * share).toFixed(digits)}%`;
}

/** Generations or evaluations. */
export function timeToTarget(time: number): string {
  if (Number.isNaN(time)) return "no target";
  return Number.isFinite(time) ? figure(time) : "never reached";
}

/** A rank test has no p where all runs tie. */
export function pValue(p: number): string {
  if (Number.isNaN(p)) return "all runs tie";
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
}
