import { mapInTurn } from "../../core/collections.ts";
import type { Estimate } from "../../metrics/statistics/estimates.ts";
import type { Summary } from "../../metrics/statistics/summary.ts";
import type { Curve, Findings } from "../analysis/findings.ts";
import { successRate } from "../analysis/success.ts";
import { seriesOf } from "../design/columns.ts";
import { type Labels, nameOf } from "../design/design.ts";
import { withinDemes } from "../saved/run-record.ts";
import { OUTPUTS } from "../saved/study-folder.ts";
import { type Figure, type FigurePanel, type Line, MOST_LINES, type Point } from "./content.ts";

/** A mean this far above the upper quartile is that of a few wild runs. */
const WILD = 1000;
const MOST_CORRELATION_PANELS = 24;

type Heading = Partial<Pick<Figure, "name" | "title" | "caption">>;

function pointOf(x: number, { value, low, high }: Estimate): Point {
  return { x, y: value, low, high };
}

function summaryPanel(title: string, x: string, y: string, curves: readonly [string, Curve<Summary>][]): FigurePanel {
  const isWild = ({ mean, quartiles }: Summary): boolean =>
    Math.abs(mean.value) > WILD * (Math.abs(quartiles.high) + 1);
  const byMedian = curves.some(([, curve]) => curve.some((point) => isWild(point.y)));
  const estimateOf = ({ mean, quartiles, min, max }: Summary): Estimate =>
    byMedian ? quartiles : { ...mean, low: Math.max(mean.low, min), high: Math.min(mean.high, max) };
  const present = curves.filter(([, curve]) => curve.some((point) => point.y.count > 0));
  const lines = present.map(([label, curve]) => ({
    label,
    points: curve.map(({ x, y }) => pointOf(x, estimateOf(y))),
  }));
  return { title, x, y: `${y}, ${byMedian ? "median" : "mean"}`, lines };
}

const BANDS =
  "A mean has its 95% confidence band, cut off at the lowest and the highest run. Where a few runs dwarf the rest, " +
  "the axis says median, and the band spans the quartiles.";
const CORRELATIONS = "Over the runs, with 95% bands. A gap is undefined: all runs had the same value there.";

/** A series by generation: a panel for each problem, with a line for each group that has the series. */
export async function curveFigure(findings: Findings, series: string, heading?: Heading): Promise<Figure> {
  const panels: FigurePanel[] = [];
  for (const problem of findings.problems) {
    const overall: [string, Curve<Summary>][] = [];
    const inDemes: [string, Curve<Summary>][] = [];
    for (const group of findings.groups({ problem })) {
      const { labels, caption } = group;
      overall.push([caption || "whole population", await findings.curve(labels, series)]);
      if (seriesOf([group]).includes(withinDemes(series)))
        inDemes.push([caption, await findings.curve(labels, withinDemes(series))]);
    }
    if (inDemes.length > 0 && overall.length + inDemes.length > MOST_LINES) {
      panels.push(summaryPanel(`${problem}, whole population`, "generation", series, overall));
      panels.push(summaryPanel(`${problem}, within a deme`, "generation", series, inDemes));
      continue;
    }
    for (const [caption, curve] of inDemes)
      overall.push([caption ? `${caption}, within a deme` : "within a deme", curve]);
    panels.push(summaryPanel(problem, "generation", series, overall));
  }
  const measures = findings.groups().flatMap(({ setups }) => setups[0].experiment.measures ?? []);
  const meaning = measures.find(({ name }) => name === series)?.meaning;
  const caption = meaning ? `${series}: ${meaning.replace(/\.$/, "")}. ${BANDS}` : BANDS;
  return { name: series, title: series, caption, panels, ...heading };
}

/** Spearman's correlation with the best fitness by generation: a line for each series, in each of the panels asked for. */
export async function correlationFigure(
  findings: Findings,
  panels: readonly { readonly title: string; readonly where: Labels; readonly series: readonly string[] }[],
  heading?: Heading,
): Promise<Figure> {
  const drawn = await mapInTurn(panels, async ({ title, where, series }): Promise<FigurePanel> => {
    const lines = await mapInTurn(series, async (label) => ({
      label,
      points: (await findings.correlations(where, label)).map(({ x, y }) => pointOf(x, y)),
    }));
    return { title, x: "generation", y: "Spearman with best fitness", range: [-1, 1], lines };
  });
  return { name: "correlations", title: "Diversity against fitness", caption: CORRELATIONS, panels: drawn, ...heading };
}

/** A race that is over in its first few generations would be a hairline beside the axis. */
function closeUp(figure: Figure): Figure {
  const panels = figure.panels.map((panel) => {
    const lastMoves = panel.lines.map(({ points }) => {
      const end = points[points.length - 1];
      return points[
        points.findLastIndex(({ y, low, high }) => y !== end.y || low !== end.low || high !== end.high) + 1
      ];
    });
    const limit =
      2 * Math.max(...lastMoves.map((point) => point?.x ?? Number.POSITIVE_INFINITY)) || Number.POSITIVE_INFINITY;
    const lines = panel.lines.map((line) => ({ ...line, points: line.points.filter(({ x }) => x <= limit) }));
    return { ...panel, lines };
  });
  return { ...figure, panels, caption: `${figure.caption} A panel ends early once its lines have stopped moving.` };
}

async function convergenceByEvaluations(findings: Findings): Promise<Figure> {
  const panels: FigurePanel[] = [];
  for (const problem of findings.problems) {
    const curves: [string, Curve<Summary>][] = [];
    for (const { labels, caption } of findings.groups({ problem })) {
      curves.push([caption, await findings.curveByEvaluations(labels, "bestOfRun")]);
    }
    panels.push(summaryPanel(problem, "evaluations", "bestOfRun", curves));
  }
  const caption = `Models and presets spend different evaluations on a generation, so this is the fairer race. ${BANDS}`;
  return { name: "convergence-by-evaluations", title: "Convergence by evaluations", caption, panels };
}

/** The share of runs at the target, by generation or by evaluations. A problem without a target has no panel. */
async function successFigure(findings: Findings, name: string, x: "generation" | "evaluations"): Promise<Figure> {
  const panels: FigurePanel[] = [];
  for (const problem of findings.problems) {
    const lines: Line[] = [];
    for (const { labels, caption } of findings.groups({ problem })) {
      const byGeneration = x === "generation";
      const reached = await findings.sample(labels, (run) =>
        byGeneration ? run.generationsTo() : run.evaluationsTo(),
      );
      if (reached.every(Number.isNaN)) continue;
      const xs = await (byGeneration ? findings.generationsRun(labels) : findings.evaluationsSpent(labels));
      lines.push({ label: caption, points: xs.map((by) => pointOf(by, successRate(reached, by))) });
    }
    if (lines.length > 0) panels.push({ title: problem, x, y: "share of runs at the target", range: [0, 1], lines });
  }
  return { name, title: `Success rate by ${x}`, caption: "With Wilson's 95% band.", panels };
}

/** The figures of every report, less those whose names are taken. They are made one at a time, to be drawn and dropped. */
export async function* standardFigures(findings: Findings, taken: ReadonlySet<string>): AsyncGenerator<Figure> {
  const groups = findings.groups();
  const measured = groups.filter(({ measures }) => measures.length > 0);
  const panels = measured
    .slice(0, MOST_CORRELATION_PANELS)
    .map((group) => ({ title: nameOf(group), where: group.labels, series: group.measures }));
  const rest = `Only the first ${panels.length} of ${measured.length} groups are drawn; ${OUTPUTS.curves} has all.`;
  const heading = panels.length < measured.length ? { caption: `${CORRELATIONS} ${rest}` } : {};
  const convergence = { name: "convergence", title: "Convergence by generation" };
  const makers: [string, () => Promise<Figure>][] = [
    [convergence.name, () => curveFigure(findings, "bestOfRun", convergence).then(closeUp)],
    ["convergence-by-evaluations", () => convergenceByEvaluations(findings).then(closeUp)],
    ["success", () => successFigure(findings, "success", "generation")],
    ["success-by-evaluations", () => successFigure(findings, "success-by-evaluations", "evaluations")],
  ];
  for (const series of new Set(["meanSize", ...groups.flatMap(({ measures }) => measures)])) {
    makers.push([series, () => curveFigure(findings, series)]);
  }
  if (panels.length > 0) makers.push(["correlations", () => correlationFigure(findings, panels, heading)]);
  for (const [name, make] of makers) {
    const figure = taken.has(name) ? undefined : await make();
    if (figure?.panels.length) yield figure;
  }
}
