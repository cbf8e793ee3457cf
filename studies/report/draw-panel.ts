import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Line, Panel, Point } from "./content.ts";
import type { LineStyle } from "./line-styles.ts";
import { Markup, printable } from "./markup.ts";

export const PANEL = { width: 360, height: 270 };
/** Lines whose values differ by this factor get a logarithmic axis. */
const WIDE_SPAN = 10_000;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** One panel as the inside of an SVG. */
export function drawPanel(panel: Panel, lineStyles: ReadonlyMap<string, LineStyle>): Markup {
  const points = panel.lines.flatMap((line) => line.points).filter(({ y }) => Number.isFinite(y));
  const last = points.reduce((most, { x }) => Math.max(most, x), 0);
  const { scale, ticks, clamp } = verticalAxis(panel, points);
  const across = { ticks: Math.min(5, Math.ceil(last) || 1), tickFormat: last >= 10_000 ? "~s" : "~f" };
  const centred = { labelAnchor: "center", labelArrow: false } as const;
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    ...PANEL,
    marginTop: 28,
    marginRight: 16,
    marginBottom: 42,
    marginLeft: 62,
    x: { type: "linear" },
    y: scale,
    marks: [
      Plot.gridY({ ticks: ticks.ticks, strokeOpacity: 0.12 }),
      Plot.frame({ strokeOpacity: 0.5 }),
      Plot.axisX({ ...across, ...centred, label: printable(panel.x), labelOffset: 36 }),
      Plot.axisY({ ...ticks, ...centred, label: printable(panel.y), labelOffset: 58 }),
      Plot.text([printable(panel.title)], { frameAnchor: "top", dy: -18, fontWeight: "bold", fontSize: 12 }),
      points.length === 0 ? Plot.text(["undefined"], { frameAnchor: "middle" }) : null,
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

function verticalAxis({ range }: Panel, points: readonly Point[]): Axis {
  const least = points.reduce((low, { y }) => Math.min(low, y), Number.POSITIVE_INFINITY);
  const most = points.reduce((high, { y }) => Math.max(high, y), Number.NEGATIVE_INFINITY);
  if (range || least < 0 || most < WIDE_SPAN * Math.max(least, 1)) {
    const size = Math.max(most, -least);
    const domain = range ?? (size > 0 ? undefined : [0, 1]);
    const tickFormat = !domain && (size >= 1e6 || size < 1e-3) ? "~e" : "~f";
    const scale = { type: "linear", domain, nice: 5, zero: !domain && least === most } as const;
    return { scale, ticks: { ticks: 5, tickFormat }, clamp: (y) => y };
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

function markOf({ points }: Line, lineStyle: LineStyle | undefined, style: Panel["style"] = "lines"): Plot.Markish {
  const place = { x: "x", y: points.map(({ y }) => finite(y)) };
  if (style === "dots") return Plot.dot(points, { ...place, r: 1.5, fill: lineStyle?.color, fillOpacity: 0.45 });
  const look = style === "strands" ? { strokeWidth: 0.7, strokeOpacity: 0.4 } : { strokeDasharray: lineStyle?.dash };
  const strokeLinecap = points.length > 1 ? "butt" : "round";
  return Plot.line(points, { ...place, stroke: lineStyle?.color, strokeLinecap, ...look });
}
