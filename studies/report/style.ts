import { Markup } from "./markup.ts";

/** Paper is always light. A table's `--letters` is the least width that it needs, from which print sizes its type. */
export const STYLE = new Markup(`
:root { --ink: #222; --paper: #fff; --faint: #555; --rule: #ddd; --shade: #f3f5f7; --for: #0060a0; --against: #b04400 }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --ink: #e4e6e8; --paper: #16191d; --faint: #a8aeb5; --rule: #3a3f46; --shade: #22272d; --for: #78bdf0; --against: #ffa066 }
  svg [stroke="#0072b2"] { stroke: #4d8dff } svg [fill="#0072b2"] { fill: #4d8dff }
  svg [stroke-opacity="0.4"] { stroke-opacity: .75 } svg [fill-opacity="0.45"] { fill-opacity: .7 }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 1120px; margin: auto; padding: 16px; overflow-wrap: break-word }
h1 { line-height: 1.2 } h2 { margin-top: 1.6em; border-bottom: 1px solid var(--rule) } h3 { margin: 1.6em 0 .2em }
p { max-width: 85ch; margin: .4em 0 } .caption { color: var(--faint); font-size: .93em } a { color: var(--for) }
.conclusion { margin: .8em 0; padding: 6px 14px; border-left: 4px solid var(--for); background: var(--shade) } .conclusion p { max-width: none } .conclusion b { font-size: 1.1em }
.scroll { overflow-x: auto } table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: .25em 1em .25em 0; text-align: left; vertical-align: top; border-bottom: 1px solid var(--rule) } th { vertical-align: bottom }
.whole { white-space: nowrap } .long { overflow-wrap: anywhere; min-width: 20ch }
figure { margin: 0 } figure.single { display: inline-block; vertical-align: top; box-sizing: border-box; width: max(49%, min(100%, 400px)); padding-right: 12px }
.panels { display: flex; flex-wrap: wrap; align-items: flex-start } .panels svg { max-width: 100%; height: auto } .single svg { width: 460px }
details { padding: 6px 0; border-bottom: 1px solid var(--rule) } summary { cursor: pointer }
pre { white-space: pre-wrap; background: var(--shade); padding: 8px }
.holds { color: var(--for) } .does-not-hold { color: var(--against) } .undecided { color: var(--faint) }
@page { margin: 14mm }
@media print {
  body { font-size: 12px; padding: 0 } .scroll { overflow: visible } table { font-size: min(10px, 1000px / var(--letters)) }
  .panels { display: block } .panels svg { width: 50%; vertical-align: top } figure.single { width: 49% } .single svg { width: 100% }
  .panels:has(> :nth-child(3):last-child) svg { width: 33.3% }
  tr, svg, p, .scroll:not(:has(tr:nth-child(13))) { break-inside: avoid } h2, h3, summary, h3 + .caption, h2 + .caption, summary + .caption { break-after: avoid } .conclusion { break-inside: avoid } figcaption { break-before: avoid }
  summary { list-style: none } figcaption a { display: none } details::details-content { content-visibility: visible }
}
`);
