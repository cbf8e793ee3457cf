import { figure } from "../../core/numbers.ts";
import { type Check, type Claim, type Verdict, verdictOf, verdictOfCheck } from "../analysis/claims.ts";
import type { Conclusion } from "./conclusion.ts";
import { type Figure, type ReportTable, withInterval } from "./content.ts";
import type { Drawing } from "./drawing/draw-figure.ts";
import { Markup, markup } from "./markup.ts";
import { STYLE } from "./style.ts";

/** For the browsers in which a style sheet cannot unfold. */
const UNFOLD_IN_PRINT = new Markup(`<script>
let folded = [];
onbeforeprint = () => (folded = [...document.querySelectorAll("details:not([open])")]).forEach((one) => (one.open = true));
onafterprint = () => folded.forEach((one) => (one.open = false));
</script>`);
/** An interval, or a number with an exponent, which a browser would break at a space or a sign. */
const UNBREAKABLE = /(\([^\s()]{1,12} to [^\s()]{1,12}\)|p [<=] [\d.]+|-?[\d.]+e[+-]\d+)/;
/** In letters. A cell with more keeps a column this wide, and may break inside a word. */
const LONG_CELL = 24;

const SIGNS: Readonly<Record<Verdict, string>> = { holds: "✓", "does not hold": "✗", undecided: "?" };

export function pageHead(title: string): Markup {
  return markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:,"><style>${STYLE}</style>${UNFOLD_IN_PRINT}
<h1>${title}</h1>
`;
}

function captionOf(text?: string): Markup | undefined {
  return text ? markup`<p class="caption">${text}</p>` : undefined;
}

export function conclusionSection({ headline, details }: Conclusion): Markup {
  return markup`<div class="conclusion"><p><b>${headline}</b></p>${details.map((detail) => markup`<p>${detail}</p>`)}</div>\n`;
}

type Cell = string | Markup;

function cellOf(cell: Cell): Markup {
  if (cell instanceof Markup) return markup`<td class="whole">${cell}</td>`;
  const text = String(cell ?? "");
  const pieces = text.split(UNBREAKABLE);
  const content = pieces.map((piece, place) => (place % 2 ? markup`<span class="whole">${piece}</span>` : piece));
  return text.length > LONG_CELL ? markup`<td class="long">${content}</td>` : markup`<td>${content}</td>`;
}

const longestWord = (text: string): number => Math.max(...text.split(" ").map(({ length }) => length));

/** The letters in the longest piece that must stay on one line. */
function leastWidth(cell: Cell): number {
  if (cell instanceof Markup) return cell.text.replace(/<.*?>/g, "").length;
  const text = String(cell ?? "");
  const pieces = text.split(UNBREAKABLE);
  const isLong = text.length > LONG_CELL;
  const widths = pieces.map((piece, place) => (place % 2 ? piece.length : isLong ? 20 : longestWord(piece)));
  return Math.max(...widths);
}

function grid(header: readonly string[], rows: readonly (readonly Cell[])[]): Markup {
  const widths = header.map((title) => 1.15 * longestWord(String(title)));
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, leastWidth(cell));
  const letters = Math.ceil(widths.reduce((sum, width) => sum + width + 1.6, 0));
  const body = rows.map((row) => markup`<tr>${row.map(cellOf)}</tr>\n`);
  const head = header.map((cell) => markup`<th>${cell}</th>`);
  return markup`<div class="scroll" tabindex="0"><table style="--letters: ${letters}"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** A table without rows is left out. */
export function tableSection({ title, caption, header, rows }: ReportTable): Markup {
  return rows.length > 0 ? markup`<h3>${title}</h3>${captionOf(caption)}${grid(header, rows)}\n` : markup``;
}

export function figureSection({ title, caption }: Figure, { panels }: Drawing, file: string): Markup {
  return markup`<figure class="${panels.length > 1 ? "" : "single"}"><h3>${title}</h3><div class="panels">${panels}</div>
<figcaption><p class="caption">${caption} <a href="${file}">SVG</a></p></figcaption></figure>\n`;
}

function badge(verdict: Verdict): Markup {
  return markup`<b class="${verdict.replaceAll(" ", "-")}">${SIGNS[verdict]} ${verdict}</b>`;
}

function checkRow(check: Check): Cell[] {
  const { where, statistic, estimate, above, below, note = "" } = check;
  const bounds = Object.entries({ above, below }).flatMap(([side, at]) =>
    at === undefined ? [] : `${side} ${figure(at)}`,
  );
  const rounded = (value: number): string => figure(Number(value.toPrecision(3)));
  return [where, badge(verdictOfCheck(check)), statistic, withInterval(estimate, rounded), bounds.join(", "), note];
}

export function claimSection(claim: Claim): Markup {
  const { statement, method, checks } = claim;
  const tally = Object.keys(SIGNS)
    .map((verdict) => [verdict, checks.filter((check) => verdictOfCheck(check) === verdict).length] as const)
    .flatMap(([verdict, cases]) => (cases > 0 ? `${verdict} in ${cases}` : []));
  const evidence = grid(["Case", "Verdict", "Statistic", "Found (95% interval)", "Claimed", ""], checks.map(checkRow));
  return markup`<details><summary>${badge(verdictOf(claim))}: ${statement} <span class="caption">Of its cases: ${tally.join(", ")}.</span></summary>${captionOf(method)}${evidence}</details>\n`;
}
