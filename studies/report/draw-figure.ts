import type { Figure } from "./content.ts";
import { drawPanel, PANEL } from "./draw-panel.ts";
import type { LineStyle, LineStyles } from "./line-styles.ts";
import { type Markup, markup } from "./markup.ts";

const KEY = { width: 30, height: 18 };
/** Generous for the font, since text cannot be measured without a browser. */
const LETTER_WIDTH = 6.2;

/** A figure in pieces that a page can wrap to its width, and as one SVG document. */
export interface Drawing {
  readonly panels: readonly Markup[];
  readonly legend: readonly Markup[];
  readonly file: Markup;
}

function svg({ width, height }: typeof PANEL, title: string, content: Markup | readonly Markup[]): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="11" color="#222" fill="#222"><title>${title}</title><rect width="${width}" height="${height}" fill="#fff"/>${content}</svg>`;
}

function sampleOf({ color, dash }: LineStyle): Markup {
  return markup`<path d="M0,9H26" stroke="${color}" stroke-width="2" stroke-dasharray="${dash}"/>`;
}

export function drawFigure({ title, panels }: Figure, allStyles: LineStyles): Drawing {
  const lineStyles = allStyles.pick(panels.flatMap(({ lines }) => lines.map(({ label }) => label)));
  const entries = [...lineStyles].filter(([label]) => label !== "");
  const drawn = panels.map((panel) => drawPanel(panel, lineStyles));

  const columns = panels.length === 4 ? 2 : Math.min(Math.max(panels.length, 1), 3);
  const width = columns * PANEL.width;
  const placed = drawn.map((panel, place) => {
    const [x, y] = [(place % columns) * PANEL.width, Math.floor(place / columns) * PANEL.height];
    return markup`<g transform="translate(${x},${y})">${panel}</g>`;
  });
  let [x, y] = [KEY.width, Math.ceil(panels.length / columns) * PANEL.height];
  for (const [label, lineStyle] of entries) {
    const length = KEY.width + LETTER_WIDTH * label.length + KEY.height;
    if (x > KEY.width && x + length > width) [x, y] = [KEY.width, y + KEY.height];
    placed.push(
      markup`<g transform="translate(${x},${y})">${sampleOf(lineStyle)}<text x="${KEY.width}" y="13">${label}</text></g>`,
    );
    x += length;
  }

  return {
    panels: drawn.map((panel, place) => svg(PANEL, `${title}: ${panels[place].title}`, panel)),
    legend: entries.map(([label, lineStyle]) => markup`<span>${svg(KEY, label, sampleOf(lineStyle))}${label}</span>`),
    file: svg({ width, height: y + (entries.length > 0 ? KEY.height + 6 : 0) }, title, placed),
  };
}
