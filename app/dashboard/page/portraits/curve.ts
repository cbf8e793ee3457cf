import type { CurvePortrait, Point } from "../../../../core/portrait.ts";
import { tickLabel, ticksBetween } from "../charts/axis.ts";
import { translucent } from "../theme.ts";
import type { Drawn, Surface } from "./surface.ts";

/** A canvas drops a line whose end lies absurdly far outside it. */
const FAR = 100_000;

const isFinitePoint = ([x, y]: Point): boolean => Number.isFinite(x) && Number.isFinite(y);

function rangeOf(values: readonly number[]): [number, number] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = 0.06 * (high - low) || 0.06 * Math.abs(high) || 1;
  return [low - margin, high + margin];
}

export function drawCurve({ context, width, height, theme }: Surface, portrait: CurvePortrait): Drawn {
  const { xLabel, yLabel, line } = portrait;
  const points = portrait.points.filter(isFinitePoint);
  // The axes fit the points, and the line only where it is near them, so that a pole does not flatten the rest.
  const [low, high] = rangeOf(points.map(([, y]) => y));
  const near = line.filter(([, y]) => Number.isFinite(y) && Math.abs(y - (low + high) / 2) < high - low);
  const [xRange, yRange] = [0, 1].map((axis) => rangeOf([...points, ...near].map((point) => point[axis])));
  const [left, right, top, bottom] = [4 * theme.fontSize, width - 8, 1.8 * theme.fontSize, height - 3 * theme.fontSize];
  const along = (value: number, [from, to]: number[], start: number, end: number): number =>
    Math.max(-FAR, Math.min(FAR, start + ((value - from) / (to - from)) * (end - start)));
  const toX = (x: number): number => along(x, xRange, left, right);
  const toY = (y: number): number => along(y, yRange, bottom, top);
  const write = (text: string, x: number, y: number, textAlign: CanvasTextAlign): void =>
    Object.assign(context, { fillStyle: theme.muted, textAlign }).fillText(text, x, y, width);

  Object.assign(context, { font: theme.font, textBaseline: "middle" });
  for (const tick of ticksBetween(...yRange)) {
    Object.assign(context, { fillStyle: theme.rule }).fillRect(left, Math.round(toY(tick)), right - left, 1);
    write(tickLabel(tick), left - 5, toY(tick), "right");
  }
  for (const tick of ticksBetween(...xRange)) write(tickLabel(tick), toX(tick), bottom + theme.fontSize, "center");
  write(xLabel, (left + right) / 2, height - 0.7 * theme.fontSize, "center");
  write(yLabel, 0, 0.7 * theme.fontSize, "left");

  context.rect(left, top, right - left, bottom - top);
  context.clip();
  context.fillStyle = translucent(theme.accent, points.length > 100 ? 0.5 : 0.9);
  for (const [x, y] of points) {
    context.beginPath();
    context.arc(toX(x), toY(y), points.length > 100 ? 3 : 4, 0, 2 * Math.PI);
    context.fill();
  }
  context.beginPath();
  for (const [index, [x, y]] of line.entries()) {
    if (index > 0 && isFinitePoint(line[index - 1]) && isFinitePoint([x, y])) context.lineTo(toX(x), toY(y));
    else context.moveTo(toX(x), toY(y));
  }
  Object.assign(context, { strokeStyle: theme.bad, lineWidth: 2, lineJoin: "round" }).stroke();
  return { key: [] };
}
