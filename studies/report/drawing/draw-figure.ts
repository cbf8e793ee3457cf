import { type Figure, type FigurePanel, MOST_LINES } from "../content.ts";
import { type Markup, markup } from "../markup.ts";
import { drawPlot, PLOT } from "./draw-plot.ts";
import type { LineStyle, LineStyles } from "./line-styles.ts";
import { wrapText } from "./wrap-text.ts";

const LEADING = 15;
const MARGIN = 10;
const KEY = { left: 24, width: 32 };
const FONT = { plain: 11, title: 12, boldness: 1.15 };

/** A figure in panels that a page can wrap to its width and colour by its theme, and as one SVG document. */
export interface Drawing {
  readonly panels: readonly Markup[];
  readonly file: Markup;
}

/** A panel, or a share of its lines on the axes of the `whole`. */
interface Share {
  readonly panel: FigurePanel;
  readonly whole: FigurePanel;
}

export function drawFigure({ title, panels }: Figure, allStyles: LineStyles): Drawing {
  const lineStyles = allStyles.pick(panels.flatMap(labelsOf));
  const shares = panels.flatMap(split);
  const titles = shares.map(({ panel }) =>
    wrapText(panel.title, (PLOT.width - 2 * MARGIN) / (FONT.title * FONT.boldness)),
  );
  // All plots begin at one height, so that neighbours can be compared.
  const top = MARGIN + LEADING * Math.max(...titles.map(({ length }) => length));
  const drawn = shares.map(({ panel, whole }, place) => {
    const heading = textLines(titles[place], PLOT.width / 2, top - LEADING * titles[place].length);
    const legend = legendOf(panel, lineStyles, top + PLOT.height);
    const content = markup`<g text-anchor="middle" font-weight="bold" font-size="${FONT.title}">${heading}</g><g transform="translate(0,${top})">${drawPlot(panel, whole, lineStyles)}</g>${legend.content}`;
    return { title: `${title}: ${panel.title}`, content, height: legend.bottom + MARGIN };
  });

  const columns = drawn.length === 4 ? 2 : Math.min(Math.max(drawn.length, 1), 3);
  const placed: Markup[] = [];
  let y = 0;
  for (let first = 0; first < drawn.length; first += columns) {
    const row = drawn.slice(first, first + columns);
    for (const [column, { content }] of row.entries())
      placed.push(markup`<g transform="translate(${column * PLOT.width},${y})">${content}</g>`);
    y += Math.max(...row.map(({ height }) => height));
  }
  const onPaper = markup`<rect width="100%" height="100%" fill="#fff"/><g color="#222" fill="#222">${placed}</g>`;
  return {
    panels: drawn.map((panel) => svg(PLOT.width, panel.height, panel.title, panel.content)),
    file: svg(columns * PLOT.width, y, title, onPaper),
  };
}

function labelsOf({ lines }: FigurePanel): string[] {
  return [...new Set(lines.map(({ label }) => label))];
}

function split(whole: FigurePanel): Share[] {
  const labels = labelsOf(whole);
  const parts = Math.ceil(labels.length / MOST_LINES);
  if (parts <= 1) return [{ panel: whole, whole }];
  return Array.from({ length: parts }, (_, part) => {
    const [from, to] = [part, part + 1].map((edge) => Math.ceil((edge * labels.length) / parts));
    const own = labels.slice(from, to);
    const lines = whole.lines.filter(({ label }) => own.includes(label));
    return { panel: { ...whole, title: `${whole.title} (${part + 1} of ${parts})`, lines }, whole };
  });
}

function legendOf(
  panel: FigurePanel,
  lineStyles: ReadonlyMap<string, LineStyle>,
  top: number,
): { content: Markup[]; bottom: number } {
  const content: Markup[] = [];
  const left = KEY.left + KEY.width;
  let y = top;
  for (const label of labelsOf(panel).filter(Boolean)) {
    const { color, dash } = lineStyles.get(label) ?? {};
    const lines = wrapText(label, (PLOT.width - left - MARGIN) / FONT.plain);
    const sample = markup`<path d="M${KEY.left},${y + 7}h26" stroke="${color}" stroke-width="2" stroke-dasharray="${dash}"/>`;
    content.push(sample, ...textLines(lines, left, y));
    y += LEADING * lines.length;
  }
  return { content, bottom: y };
}

function textLines(lines: readonly string[], x: number, top: number): Markup[] {
  return lines.map((line, place) => markup`<text x="${x}" y="${top + place * LEADING + FONT.plain}">${line}</text>`);
}

function svg(width: number, height: number, title: string, content: Markup): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="${FONT.plain}" fill="currentColor"><title>${title}</title>${content}</svg>`;
}
