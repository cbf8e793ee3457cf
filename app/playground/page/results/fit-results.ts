import temml from "temml";
import { count } from "../../../../core/numbers.ts";
import type { ExportLanguage } from "../../../../fit/export/export.ts";
import { rSquared } from "../../../dashboard/page/cards/formula.ts";
import { html, showOptions } from "../../../dashboard/page/dom.ts";
import { save } from "../../../dashboard/page/downloads.ts";
import type { Answers, FittedFormula, TablePreview } from "../../engine/jobs.ts";
import type { Refusal } from "../../settings/field.ts";
import { type FitRequest, fitCommandLine, fitTypeScript } from "../../settings/fit-settings.ts";
import { startJob } from "../engine.ts";
import { createCodeCard, type Snippet } from "./code-card.ts";
import { dashboardOn, reveal, withCaveats } from "./watch.ts";

const MOST_COLUMNS_SHOWN = 40;
const LANGUAGES: Readonly<Record<ExportLanguage, readonly [label: string, file: string]>> = {
  python: ["Python", "formula.py"],
  numpy: ["NumPy", "formula.py"],
  sympy: ["SymPy", "formula.py"],
  js: ["JavaScript", "formula.mjs"],
  spreadsheet: ["Spreadsheet", "formula.txt"],
  latex: ["LaTeX", "formula.tex"],
};

/** The first rows, so that the user sees whether the file was read as it was meant. */
export function previewCard(name: string, { rows, columns, notes }: TablePreview): HTMLElement {
  const shown = columns.slice(0, MOST_COLUMNS_SHOWN);
  const cells = shown[0]?.cells ?? [];
  const head = html("tr", {}, ...shown.map((column) => html("th", { scope: "col" }, column.name)));
  const body = cells.map((_, row) => html("tr", {}, ...shown.map((column) => html("td", {}, column.cells[row]))));
  const part = cells.length < rows || shown.length < columns.length ? ", of which these are the first" : "";
  return html(
    "section",
    { class: "card preview" },
    html("h2", {}, name),
    html(
      "p",
      { class: "hint" },
      [`${count(rows, "row")} and ${count(columns.length, "column")}${part}.`, ...notes].join(" "),
    ),
    html(
      "div",
      { tabindex: 0, role: "region", "aria-label": "The first rows" },
      html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)),
    ),
  );
}

/** Fits a table and shows the search in an element, until the function returned is called. */
export function showFit(results: HTMLElement, request: FitRequest, refused: (refusal: Refusal) => void): () => void {
  const job = startJob({ type: "fit", ...request });
  const code = createCodeCard("Repeat it", [
    { label: "Command", text: fitCommandLine(request) },
    { label: "TypeScript", text: fitTypeScript(request), file: "fit.mts" },
  ]);
  const dashboard = dashboardOn(withCaveats(job, code.note));
  results.replaceChildren(code.element, dashboard.element);
  void job.reply.then((reply) => {
    const wasAtTop = Math.abs(results.getBoundingClientRect().top) < innerHeight / 4;
    if ("refusal" in reply) refused(reply.refusal);
    else results.prepend(...answerCards(reply.answer));
    // The browser keeps in view what was there, which would leave the answer above the screen.
    if ("answer" in reply && wasAtTop) reveal(results);
  });
  return () => {
    dashboard.unmount();
    job.end();
  };
}

function answerCards({ front, notes, report }: Answers["fit"]): HTMLElement[] {
  const chosen = front.findIndex(({ isChosen }) => isChosen);
  const menu = html("select", { "aria-label": "Formula to show and export" });
  const typeset = html("div", { class: "typeset", tabindex: 0, role: "region", "aria-label": "The formula" });
  const scores = html("p");
  const about = html("p", { class: "hint" });
  const download = html("button", { type: "button" }, "↓ Report");
  const exports = createCodeCard("Use it", snippetsOf(front[chosen]));
  const show = (): void => {
    const formula = front[Number(menu.value)];
    temml.render(formula.exports.latex, typeset, { wrap: "tex" });
    about.textContent = formula.isChosen
      ? notes.join(" ")
      : "This is another formula of the front, not the one that was chosen.";
    const heldOut = formula.heldOutR2 === undefined ? "" : `${rSquared(formula.heldOutR2)} on the held-out rows, and `;
    scores.textContent = `R² is ${heldOut}${rSquared(formula.trainingR2)} on the training rows.`;
    exports.show(snippetsOf(formula));
  };
  const options = front.map(({ size, isChosen }, place) => [
    String(place),
    `${count(size, "node")}${isChosen ? ", the choice" : ""}`,
  ]);
  showOptions(menu, options, String(chosen));
  menu.addEventListener("change", show);
  download.addEventListener("click", () => save("report.html", new Blob([report], { type: "text/html" })));
  show();
  const header = html("header", {}, html("h2", {}, "The answer"), menu, download);
  return [html("section", { class: "card answer" }, header, typeset, scores, about), exports.element];
}

function snippetsOf({ exports }: FittedFormula): Snippet[] {
  return Object.entries(LANGUAGES).map(([language, [label, file]]) => ({
    label,
    file,
    text: exports[language as ExportLanguage],
  }));
}
