import temml from "temml";
import { count } from "../../core/numbers.ts";
import { exportFormula } from "../../fit/export/export.ts";
import type { Formula } from "../../fit/formula.ts";
import { Markup, markup } from "../../studies/report/markup.ts";
import { fitNotes, frontCells, searchSummary } from "../cli/output/fit-report.ts";
import { type Fitted, frontPlot, rowPlots } from "./plots.ts";

const STYLE = new Markup(`
:root { color-scheme: light dark; --ink: #1d2330; --soft: #586174; --line: #d9dde5; --paper: #fff; --tint: #f1f5fb; --first: #1769b5; --second: #c4500a; --third: #1b8563 }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8f0; --soft: #a0aabd; --line: #363d4c; --paper: #14171e; --tint: #1e2533; --first: #6db3f2; --second: #f5a05c; --third: #5fd0a8 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1080px; margin: auto; padding: 16px; overflow-wrap: anywhere }
h1 { font-size: 24px; margin-bottom: 0 } h2 { font-size: 18px; margin: 1.8em 0 .3em } p { margin: .4em 0 } .soft, figcaption { color: var(--soft); font-size: 14px }
.choice { background: var(--tint); border-radius: 8px; padding: 18px 20px; margin: 16px 0 }
math { font: 22px "Cambria Math", "STIX Two Math", "Latin Modern Math", math; math-style: normal; display: flex; flex-wrap: wrap; align-items: baseline; row-gap: 10px; overflow-x: auto; padding: 6px 0 }
code { font: 13px ui-monospace, monospace } .choice code { color: var(--soft) }
.plots { display: flex; flex-wrap: wrap; gap: 12px 28px } figure { margin: 0; width: 510px; max-width: 100% } svg { max-width: 100%; height: auto }
.key { margin-right: 14px; white-space: nowrap }
.scroll { overflow-x: auto; margin-top: 14px } table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; width: 100% }
th, td { padding: 4px 8px; text-align: right; white-space: nowrap; vertical-align: baseline; border-bottom: 1px solid var(--line) }
th:last-child, td:last-child { text-align: left; white-space: normal; width: 100%; min-width: 260px } .chosen { background: var(--tint); font-weight: 600 }
`);

function typeset(formula: Formula): Markup {
  // Temml lets only a formula within a line of text wrap.
  return new Markup(temml.renderToString(exportFormula(formula, "latex"), { wrap: "tex", throwOnError: true }));
}

/** One page that needs no script, font or other file. */
export function pageOf(fitted: Fitted): Markup {
  const { result, data, tableName } = fitted;
  const { formula, front, rows } = result;
  const title = `${formula.target}, fitted to ${tableName}`;
  const [header, ...body] = frontCells(result);
  const tableRows = body.map(
    (cells, place) =>
      markup`<tr class="${front[place].formula === formula ? "chosen" : ""}">${cells.map((cell) => markup`<td>${cell}</td>`)}<td><code>${front[place].formula.expression}</code></td></tr>\n`,
  );
  const leftOut = [
    ...data.setAside.map(({ name, reason }) => `the column ${name} (${reason})`),
    ...(data.droppedRows > 0 ? [`${count(data.droppedRows, "row")} with missing values`] : []),
  ];
  return markup`<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:,"><style>${STYLE}</style>
<h1>${title}</h1>
<p class="soft">${count(rows.training, "training row")} and ${count(rows.validation, "held-out row")}.${leftOut.length > 0 ? ` Left out: ${leftOut.join(", ")}.` : ""}</p>
<div class="choice">${typeset(formula)}<code>${String(formula)}</code></div>
${fitNotes(result, data).map((note) => markup`<p>${note}</p>\n`)}
<h2>Predictions and residuals</h2>
<div class="plots">${rowPlots(fitted)}</div>
<h2>The front</h2>
${frontPlot(result)}
<div class="scroll"><table><thead><tr>${[...header, "formula"].map((cell) => markup`<th>${cell}</th>`)}</tr></thead><tbody>
${tableRows}</tbody></table></div>
<p class="soft">${searchSummary(result).join(" ")}</p>
`;
}
