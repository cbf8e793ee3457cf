import { figure } from "../../core/numbers.ts";
import { type Check, type Claim, type Verdict, verdictOf, verdictOfCheck } from "../analysis/claims.ts";
import { type Figure, type ReportTable, withInterval } from "./content.ts";
import type { Drawing } from "./draw-figure.ts";
import { Markup, markup } from "./markup.ts";

const STYLE = new Markup(`
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 1120px; margin: auto; padding: 16px; overflow-wrap: break-word }
h1 { line-height: 1.2 } h2 { margin-top: 2em; border-bottom: 1px solid #ccc } h3 { margin: 1.6em 0 .2em }
p { max-width: 75ch; margin: .4em 0 } .caption { color: #555; font-size: 14px } a { color: #0060a0 }
.scroll { overflow-x: auto } table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 14px 3px 0; text-align: left; border-bottom: 1px solid #e4e4e4 } th { vertical-align: bottom } td { white-space: nowrap }
figure { margin: 0 } .panels { display: flex; flex-wrap: wrap } .panels svg { max-width: 100%; height: auto }
.legend { display: flex; flex-wrap: wrap; gap: 0 18px; font-size: 13px } .legend span { display: flex; align-items: center } .legend svg { flex: none }
details { padding: 6px 0; border-bottom: 1px solid #e4e4e4 } summary { cursor: pointer } pre { overflow-x: auto; background: #f4f4f4; padding: 8px }
.holds { color: #0060a0 } .does-not-hold { color: #b04400 } .undecided { color: #555 }
`);

const SIGNS: Readonly<Record<Verdict, string>> = { holds: "✓", "does not hold": "✗", undecided: "?" };

export function pageHead(title: string): Markup {
  return markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:,"><style>${STYLE}</style>
<h1>${title}</h1>
`;
}

function captionOf(text?: string): Markup | undefined {
  return text ? markup`<p class="caption">${text}</p>` : undefined;
}

function grid(header: readonly string[], rows: readonly (readonly (string | Markup)[])[]): Markup {
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  const head = header.map((cell) => markup`<th>${cell}</th>`);
  return markup`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** A table without rows is left out. */
export function tableSection({ title, caption, header, rows }: ReportTable): Markup {
  return rows.length > 0 ? markup`<h3>${title}</h3>${captionOf(caption)}${grid(header, rows)}\n` : markup``;
}

export function figureSection({ title, caption }: Figure, { panels, legend }: Drawing, file: string): Markup {
  return markup`<figure><h3>${title}</h3><div class="panels">${panels}</div><div class="legend">${legend}</div>
<figcaption><p class="caption">${caption} <a href="${file}">SVG</a></p></figcaption></figure>\n`;
}

function badge(verdict: Verdict): Markup {
  return markup`<b class="${verdict.replaceAll(" ", "-")}">${SIGNS[verdict]} ${verdict}</b>`;
}

function checkRow(check: Check): (string | Markup)[] {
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
