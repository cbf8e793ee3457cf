import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { grouped } from "../../core/numbers.ts";
import { rangeOf } from "../../core/ranks.ts";
import type { Score } from "../../fit/choice/scores.ts";
import type { Fit } from "../../fit/fit.ts";
import type { Formula } from "../../fit/formula.ts";
import { predictionsOf } from "../../fit/formula.ts";
import type { TrainingData } from "../../problems/table/training-data.ts";
import { Markup, markup, printable } from "../../studies/report/markup.ts";

export interface Fitted {
  readonly result: Fit;
  readonly data: TrainingData;
  readonly test?: TrainingData;
  readonly tableName: string;
}

/** Of each kind. More would only blacken the plot and swell the page. */
const MOST_POINTS = 1500;
const [FIRST, SECOND, THIRD] = ["first", "second", "third"].map((name) => `var(--${name})`);

interface Series<Point> {
  readonly label: string;
  readonly color: string;
  readonly points: readonly Point[];
}

interface Axis extends Plot.ScaleOptions {
  readonly label: string;
}

/** Predictions against targets, and residuals against predictions. */
export function rowPlots({ result: { formula, outliers, loss }, data, test }: Fitted): Markup[] {
  const isOutlier = new Set(outliers);
  const all = ({ lines, weights }: TrainingData): number[] =>
    Array.from(lines.keys()).filter((row) => weights?.[row] !== 0);
  const series = [
    {
      label: "fitted rows",
      color: FIRST,
      ...sampleOf(
        formula,
        data,
        all(data).filter((row) => !isOutlier.has(row)),
      ),
    },
    { label: "outliers", color: SECOND, ...sampleOf(formula, data, outliers) },
    ...(test ? [{ label: "test rows", color: THIRD, ...sampleOf(formula, test, all(test)) }] : []),
  ].filter(({ points }) => points.length > 0);
  const values = series.flatMap(({ points }) => points.flatMap(({ target, prediction }) => [target, prediction]));
  const domain = rangeOf(values);
  const isRelative = loss === "relative";
  const type = isRelative && domain[0] > 0 ? "log" : "linear";
  const predicted: Axis = { label: `predicted ${formula.target}`, type };
  const dots = (x: (point: RowPoint) => number, y: (point: RowPoint) => number, shown = series): Plot.Markish =>
    shown.map(({ points, color }) =>
      Plot.dot(points, { x, y, fill: color, fillOpacity: 0.65, r: points.length > 300 ? 2 : 3 }),
    );
  // Beside an outlier, all other residuals would be one flat line.
  const ordinary = series.filter(({ label }) => label !== "outliers");
  const residual = ({ target, prediction }: RowPoint): number =>
    (target - prediction) * (isRelative ? 100 / Math.abs(target) : 1);
  const sampled = series.flatMap(({ label, points, of }) =>
    points.length < of ? ` It shows ${grouped(points.length)} of the ${grouped(of)} ${label}.` : [],
  );
  return [
    figureOf(
      `Predictions against targets. A perfect prediction lies on the line.${sampled.join("")}`,
      series,
      { label: formula.target, type, domain },
      { ...predicted, domain },
      [
        Plot.line(
          domain.map((end) => [end, end]),
          { strokeOpacity: 0.5, strokeWidth: 1 },
        ),
        dots(
          ({ target }) => target,
          ({ prediction }) => prediction,
        ),
      ],
    ),
    figureOf(
      "Residuals against predictions. A curve or a step is something that the formula misses.",
      ordinary,
      predicted,
      { label: `target − prediction${isRelative ? ", in % of the target" : ""}` },
      [Plot.ruleY([0], { strokeOpacity: 0.5 }), dots(({ prediction }) => prediction, residual, ordinary)],
    ),
  ];
}

interface RowPoint {
  readonly target: number;
  readonly prediction: number;
}

/** Steps through the rows by the golden ratio, which falls in with no pattern that they may have. */
function sampleOf(
  formula: Formula,
  { inputs, target }: TrainingData,
  rows: readonly number[],
): { points: RowPoint[]; of: number } {
  const step = (Math.sqrt(5) - 1) / 2;
  const stride = rows.length / MOST_POINTS;
  const drawn =
    stride <= 1
      ? rows
      : Array.from({ length: MOST_POINTS }, (_, at) => rows[Math.floor((at + ((at * step) % 1)) * stride)]);
  const predictions = predictionsOf(formula, inputs, drawn);
  const points = drawn.map((row, at) => ({ target: target.values[row], prediction: predictions[at] }));
  return { points: points.filter(({ prediction }) => !Number.isNaN(prediction)), of: rows.length };
}

export function frontPlot({ front, size, loss }: Fit): Markup {
  const errorOf = (score?: Score): number => (score ? (score.relativeError ?? score.rmse) : Number.NaN);
  const errors = front
    .flatMap(({ training, validation, test }) => [training, validation, test].map(errorOf))
    .filter((error) => error > 0);
  // An error of 0 has no place on the scale, and one wild error would flatten the rest.
  const floor = Math.min(...errors, errors.length > 0 ? Number.POSITIVE_INFINITY : 1) / 10;
  const ceiling = 10 * errorOf(front[0].training) || Number.POSITIVE_INFINITY;
  const series = (["training", "validation", "test"] as const)
    .map((label, place) => ({
      label,
      color: [FIRST, SECOND, THIRD][place],
      points: front
        .map((candidate) => [candidate.size, Math.max(floor, errorOf(candidate[label]))])
        .filter(([, error]) => Number.isFinite(error)),
    }))
    .filter(({ points }) => points.length > 0);
  const largest = front[front.length - 1].size;
  return figureOf(
    "Each formula fits the training rows better than all smaller ones. The dashed line marks the choice.",
    series,
    { label: "size, in nodes", domain: [0, largest + 1], ticks: Math.min(6, largest) },
    {
      label: loss === "relative" ? "relative error" : "RMSE",
      type: "log",
      ...(Math.max(...errors) > ceiling && { domain: [floor, ceiling] }),
    },
    [
      Plot.ruleX([size], { strokeDasharray: "4 4", strokeOpacity: 0.7 }),
      series.map(({ points, color }) => Plot.line(points, { stroke: color, marker: "circle", clip: true })),
    ],
  );
}

function figureOf(
  caption: string,
  series: readonly Series<unknown>[],
  x: Axis,
  y: Axis,
  marks: Plot.Markish[],
): Markup {
  const axis = ({ label, ...scale }: Axis): Plot.PlotOptions["x"] => ({
    ticks: 6,
    // On a logarithmic scale, this form of format leaves out the labels that would collide.
    tickFormat: scale.type === "log" ? ".3~g" : (value: number) => tickLabel(value),
    ...scale,
    label: printable(label),
    labelAnchor: "center",
    labelArrow: false,
    inset: 10,
    grid: scale.type !== "log",
  });
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: 510,
    height: 360,
    marginLeft: 72,
    marginRight: 24,
    marginBottom: 44,
    ariaLabel: caption,
    x: axis(x),
    y: axis(y),
    marks: [Plot.frame({ strokeOpacity: 0.35 }), ...marks],
  });
  svg.querySelector("style")?.remove();
  svg.setAttribute("font-size", "12");
  svg.setAttribute("role", "img");
  for (const circle of svg.querySelectorAll("circle[cx]"))
    for (const name of ["cx", "cy"]) circle.setAttribute(name, Number(circle.getAttribute(name)).toFixed(1));
  const keys = series.map(
    ({ label, color }) => markup`<span class="key"><span style="color: ${color}">●</span> ${label}</span>`,
  );
  return markup`<figure>${new Markup(svg.outerHTML)}<figcaption>${series.length > 1 ? markup`${keys}<br>` : ""}${caption}</figcaption></figure>\n`;
}

function tickLabel(value: number): string {
  const rounded = Number(value.toPrecision(12));
  const [plain, scientific] = [String(rounded), rounded.toExponential().replace("+", "")];
  return plain.length > 6 && scientific.length < plain.length ? scientific : plain;
}
