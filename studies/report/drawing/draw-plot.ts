import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { rangeOf } from "../../../core/ranks.ts";
import type { FigurePanel, Line, Point } from "../content.ts";
import { Markup, printable } from "../markup.ts";
import type { LineStyle } from "./line-styles.ts";

import { wrapText } from "./wrap-text.ts";

export const PLOT = { width: 360, height: 250 };
/** Of an axis's label. */
const LETTERING = { size: 11, leading: 12 };
/** Lines whose values differ by this factor get a logarithmic axis. */
const WIDE_SPAN = 10_000;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** A panel's axes and lines as the inside of an SVG. The axes fit `whole`, of whose lines the panel may have only some. */
export function drawPlot(panel: FigurePanel, whole: FigurePanel, lineStyles: ReadonlyMap<string, LineStyle>): Markup {
  const points = whole.lines.flatMap((line) => line.points).filter(({ y }) => Number.isFinite(y));
  const [first, last] = rangeOf(points.map(({ x }) => x));
  const { scale, ticks, clamp } = verticalAxis(panel, points);
  const yLabel = wrapText(printable(panel.y), 210 / LETTERING.size);
  const beside = LETTERING.leading * (yLabel.length - 1);
  const xLabel = wrapText(printable(panel.x), (290 - beside) / LETTERING.size);
  const below = LETTERING.leading * (xLabel.length - 1);
  const across = { ticks: Math.min(5, Math.max(Math.ceil(last), 1)), tickFormat: last >= 10_000 ? "~s" : "~f" };
  const centred = { labelAnchor: "center", labelArrow: false } as const;
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    ...PLOT,
    marginTop: 8,
    marginRight: 16,
    marginBottom: 42 + below,
    marginLeft: 62 + beside,
    x: { type: "linear", domain: points.length > 0 ? [first, last] : [0, 1] },
    y: scale,
    marks: [
      Plot.gridY({ ticks: ticks.ticks, strokeOpacity: 0.12 }),
      Plot.frame({ strokeOpacity: 0.5 }),
      Plot.axisX({ ...across, ...centred, label: xLabel.join("\n"), labelOffset: 36 + below }),
      Plot.axisY({ ...ticks, ...centred, label: yLabel.join("\n"), labelOffset: 58 + beside }),
      points.length === 0 ? Plot.text(["no values"], { frameAnchor: "middle" }) : null,
      panel.lines.map((line) => bandOf(line, lineStyles.get(line.label), clamp)),
      panel.lines.map((line) => markOf(line, lineStyles.get(line.label), panel.style)),
    ],
  });
  svg.querySelector("style")?.remove();
  // Thousandths of a pixel are half of the file.
  for (const path of svg.querySelectorAll("path[d]")) {
    path.setAttribute("d", (path.getAttribute("d") ?? "").replace(/(\.\d)\d+/g, "$1"));
  }
  return new Markup(`<g text-anchor="middle">${svg.innerHTML}</g>`);
}

interface Axis {
  readonly scale: Plot.ScaleOptions;
  readonly ticks: Pick<Plot.AxisYOptions, "ticks" | "tickFormat">;
  /** Keeps a band inside the frame. */
  clamp(y: number): number;
}

function verticalAxis({ range }: FigurePanel, points: readonly Point[]): Axis {
  const [least, most] = rangeOf(points.map(({ y }) => y));
  if (range || least < 0 || most < WIDE_SPAN * Math.max(least, 1)) {
    const size = Math.max(most, -least);
    const withBands = points.flatMap(({ y, low = y, high = y }) => [y, low, high].filter(Number.isFinite));
    const domain = range ?? (size > 0 ? rangeOf(least === most ? [0, ...withBands] : withBands) : [0, 1]);
    const tickFormat = !range && size > 0 && (size >= 1e6 || size < 1e-3) ? "~e" : "~f";
    return { scale: { type: "linear", domain, nice: 5 }, ticks: { ticks: 5, tickFormat }, clamp: (y) => y };
  }
  // Linear below 1, so that a perfect 0 has a place.
  const [lowest, highest] = [Math.floor(Math.log10(Math.max(least, 1))), Math.min(Math.ceil(Math.log10(most)), 308)];
  const stride = Math.ceil((highest - lowest) / 6);
  const domain = [lowest === 0 ? 0 : 10 ** lowest, 10 ** highest];
  const ticks = [domain[0]];
  for (let power = lowest + stride; power <= highest; power += stride) ticks.push(10 ** power);
  return {
    scale: { type: "symlog", domain },
    ticks: { ticks, tickFormat: powerOfTen },
    clamp: (y) => Math.min(Math.max(y, domain[0]), domain[1]),
  };
}

function powerOfTen(value: number): string {
  if (value === 0) return "0";
  return `10${String(Math.round(Math.log10(value))).replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])}`;
}

const finite = (value: number | undefined): number => (Number.isFinite(value) ? Number(value) : Number.NaN);

function bandOf({ points }: Line, lineStyle: LineStyle | undefined, clamp: (y: number) => number): Plot.Markish {
  if (!points.some(({ low }) => Number.isFinite(low))) return null;
  const edge = (side: "low" | "high"): number[] => points.map((point) => clamp(finite(point[side])));
  return Plot.areaY(points, { x: "x", y1: edge("low"), y2: edge("high"), fill: lineStyle?.color, fillOpacity: 0.12 });
}

function markOf(
  { points }: Line,
  lineStyle: LineStyle | undefined,
  style: FigurePanel["style"] = "lines",
): Plot.Markish {
  const place = { x: "x", y: points.map(({ y }) => finite(y)) };
  if (style === "dots") return Plot.dot(points, { ...place, r: 1.5, fill: lineStyle?.color, fillOpacity: 0.45 });
  const look = style === "strands" ? { strokeWidth: 0.7, strokeOpacity: 0.4 } : { strokeDasharray: lineStyle?.dash };
  const strokeLinecap = points.length > 1 ? "butt" : "round";
  return Plot.line(points, { ...place, stroke: lineStyle?.color, strokeLinecap, ...look });
}
