import { count } from "../../core/numbers.ts";
import { VERSION } from "../../core/version.ts";
import type { Findings } from "../analysis/findings.ts";
import type { Ranking } from "../analysis/ranking.ts";
import { plainSettingsOf } from "../design/columns.ts";
import { type Design, nameOf } from "../design/design.ts";
import type { RunFailure } from "../make-runs.ts";
import { figureMark, OUTPUTS, type StudyFolder } from "../saved/study-folder.ts";
import type { Review } from "../study.ts";
import { conclusionOf } from "./conclusion.ts";
import type { Figure, ReportTable } from "./content.ts";
import { drawFigure } from "./drawing/draw-figure.ts";
import { LineStyles } from "./drawing/line-styles.ts";
import { standardFigures } from "./figures.ts";
import { type Markup, markup } from "./markup.ts";
import { claimSection, conclusionSection, figureSection, pageHead, tableSection } from "./page.ts";
import { comparisonTable, lastGenerationTable, outcomeTable, rankingTable } from "./tables.ts";

const MOST_FAILURES_SHOWN = 20;

export interface ReportInput {
  readonly findings: Findings;
  readonly rankings: readonly Ranking[];
  readonly review: Review;
  readonly failures: readonly RunFailure[];
  /** The command that makes the study again, if there is one. */
  readonly command?: string;
}

/** Writes the page, and each of its figures as a file. */
export async function writeReport(folder: StudyFolder, input: ReportInput): Promise<void> {
  const lineStyles = new LineStyles();
  const stems = new Set<string>();

  async function show(figure: Figure): Promise<Markup> {
    const plain =
      figure.name
        .replace(/[^\w]+/g, "-")
        .replace(/^-|-$/g, "")
        .slice(0, 80) || "figure";
    let stem = plain;
    // Some file systems do not tell capitals from small letters.
    for (let copy = 2; stems.has(stem.toLowerCase()); copy++) stem = `${plain}-${copy}`;
    stems.add(stem.toLowerCase());
    const drawing = drawFigure(figure, lineStyles);
    const file = `${OUTPUTS.figures}/${stem}.svg`;
    await folder.publish(file, [drawing.file.text, figureMark(file), "\n"]);
    return figureSection(figure, drawing, file);
  }

  async function* page(): AsyncGenerator<string> {
    for await (const { text } of sections(input, show)) yield text;
  }
  await folder.removeFigures();
  await folder.publish(OUTPUTS.report, page());
}

async function* sections(
  { findings, rankings, review: { claims = [], tables = [], figures = [] }, failures, command }: ReportInput,
  show: (figure: Figure) => Promise<Markup>,
): AsyncGenerator<Markup> {
  const { design } = findings;
  const { title, description, groups, runs, seed } = design;
  const size = `${count(groups.length, "group")} of ${count(runs, "run")}, from the seed ${seed}, by Skerry ${VERSION}.`;
  yield pageHead(title);
  yield markup`<p>${description}</p><p class="caption">${size}</p>`;
  yield tableSection(failureTable(design, failures));

  if (rankings.length > 0) {
    yield markup`<h2>Conclusion</h2>`;
    yield* rankings.map(conclusionOf).map(conclusionSection);
    yield* rankings.map(rankingTable).map(tableSection);
    yield markup`<p class="caption">Of two runs, the one that reaches the target in fewer evaluations wins; if neither reaches it, the fitter one does, and a tie counts half. Groups are ranked by their runs' mean rank. Significant means p &lt; 0.05 in Mann and Whitney's test, with Holm's correction for all pairs on the problem. Brackets hold 95% intervals, which are not corrected. Evaluations per solution include those of the runs that missed. Size is the number of nodes in a run's best program, after any shrinking, whose evaluations are not counted.</p>`;
  }
  if (claims.length > 0) {
    yield markup`<h2>Claims</h2><p class="caption">A case holds if its whole 95% interval lies where the claim puts it, does not hold if none of it does, and is otherwise undecided. A claim holds if all its cases do; one case against it refutes it. Unless a claim says so, its intervals are not corrected for their number. Each claim unfolds to its evidence.</p>`;
    yield* claims.map(claimSection);
  }
  if (tables.length + figures.length > 0) yield markup`<h2>Findings</h2>`;
  yield* tables.map(tableSection);
  for (const figure of figures) yield show(figure);

  yield markup`<h2>Performance</h2>`;
  yield tableSection(await outcomeTable(findings));
  for (const problem of findings.problems) yield tableSection(await comparisonTable(findings, problem));
  yield markup`<h2>Over the generations</h2><p class="caption">A run that stopped early keeps its final values. Generations can differ in cost, so compare speed by evaluations.</p>`;
  for await (const figure of standardFigures(findings, new Set(figures.map(({ name }) => name)))) yield show(figure);

  yield markup`<h2>At the end</h2><p class="caption">Each run counts with its own last generation. Brackets hold 95% intervals. A correlation with a constant is undefined.</p>`;
  for (const problem of findings.problems) yield tableSection(await lastGenerationTable(findings, problem));

  yield markup`<h2>Reproducing it</h2><p>${size} The same version, settings and seed give the same runs on any machine.</p>`;
  if (command) yield markup`<pre>${command}</pre>`;
  for (const group of groups) {
    const settings = plainSettingsOf(group.setups[0]).map(([name, value]) => `${name} ${value}`);
    const steps = group.setups.length > 1 ? `The first of ${group.setups.length} steps: ` : "";
    yield markup`<details><summary>${nameOf(group)}</summary><p class="caption">${steps}${settings.join(" · ")}</p></details>\n`;
  }
  const files = Object.values(OUTPUTS).filter((file) => file !== OUTPUTS.report && file !== OUTPUTS.figures);
  yield markup`<p>Beside this page: ${files.map((file) => markup`<a href="${file}">${file}</a> `)}</p></html>\n`;
}

function failureTable({ groups }: Design, failures: readonly RunFailure[]): ReportTable {
  return {
    title: `${count(failures.length, "run")} failed`,
    caption: `Everything below leaves them out, which may bias it. ${OUTPUTS.runs} lists them all.`,
    header: ["Group", "Seed", "Error"],
    rows: failures
      .slice(0, MOST_FAILURES_SHOWN)
      .map(({ group, seed, message }) => [nameOf(groups[group]), String(seed), message]),
  };
}
