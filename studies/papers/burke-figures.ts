import type { Findings } from "../analysis/findings.ts";
import type { Figure, FigurePanel, Line, Point } from "../report/content.ts";
import { correlationFigure } from "../report/figures.ts";

/** As many as the paper draws from each experiment. */
const RUNS_DRAWN = 50;

export async function burkeFigures(findings: Findings): Promise<Figure[]> {
  const pooled = findings.problems.map((problem) => {
    return { title: problem, where: { problem }, series: findings.groups({ problem })[0].measures };
  });
  const title = "Figure 3: diversity against fitness, over all of a problem's runs";
  const caption =
    "The stepped experiments' runs all begin with one population, which sways the first generations and makes the " +
    "95% bands too narrow there. A gap is undefined: all runs had the same value.";
  return [
    await everyRun(findings),
    await everyPopulation(findings),
    await correlationFigure(findings, pooled, { title, caption }),
  ];
}

async function everyRun(findings: Findings): Promise<Figure> {
  const panels: FigurePanel[] = [];
  for (const series of ["best", "phenotypicEntropy", "phenotypes", "genotypes"]) {
    const lines: Line[] = [];
    for await (const run of findings.runs({ problem: "ant", variant: "random" }, RUNS_DRAWN)) {
      lines.push({ label: "", points: Array.from(run.series(series), (y, x) => ({ x, y })) });
    }
    panels.push({ title: `ant: ${series}`, x: "generation", y: series, style: "strands", lines });
  }
  return { name: "runs", title: "Figure 1: the ant's random runs", caption: "A line for each run.", panels };
}

async function everyPopulation(findings: Findings): Promise<Figure> {
  const panels: FigurePanel[] = [];
  for (const problem of ["ant", "parity5"]) {
    for (const series of ["editDistance1", "editDistance2"]) {
      const spots = new Map<string, Point>();
      for await (const run of findings.runs({ problem }, RUNS_DRAWN)) {
        for (const [generation, y] of run.series(series).entries()) {
          const x = run.at("best", generation);
          spots.set(`${x} ${y.toFixed(series === "editDistance1" ? 2 : 1)}`, { x, y });
        }
      }
      const lines = [{ label: "", points: [...spots.values()] }];
      panels.push({ title: problem, x: "best fitness", y: series, style: "dots", lines });
    }
  }
  const caption =
    "A dot for each generation of each run in the three experiments. Dots that would overlap are drawn once.";
  return { name: "edit-distances", title: "Figure 2: edit distance against best fitness", caption, panels };
}
