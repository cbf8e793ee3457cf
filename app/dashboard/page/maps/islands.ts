import { decodeLayer, encodeLayer } from "../../../../sinks/log/heat-layer.ts";
import { demeCount } from "../../../../sinks/log/layout.ts";
import type { RunHistory } from "../../../../sinks/log/run-history.ts";
import { tickLabel, ticksBetween } from "../charts/axis.ts";
import { singledOut } from "../charts/lines.ts";
import { logFloor } from "../charts/scale.ts";
import { measureSeries, progressSeries, type Series } from "../charts/series.ts";
import { changeDetector, drawTriangle, freshCanvas, type KeyEntry, showOptions } from "../dom.ts";
import { pictureButton } from "../downloads.ts";
import { sampledDemes, sentences } from "../state/sampling.ts";
import { atGeneration, type Page, type Renderer, shown, type ViewState } from "../state/view.ts";
import { bitmapOf, colorAt, type Frame, shadesOf, showRamp, VIRIDIS } from "./ramp.ts";

/** It falls when an island converges, even one whose programs are all kept distinct. */
const USUAL_MEASURE = "phenotypicEntropy";

/** One figure of each deme, as a row of colours over the generations. */
interface Strips {
  readonly first: number;
  readonly last: number;
  /** Whether the values span too much for colours in proportion to them. */
  readonly byRank: boolean;
  /** Whether each row is coloured by its share of its own highest value. */
  readonly byShare: boolean;
  readonly bitmap: OffscreenCanvas;
}

/** The map of islands by generation. */
export function islandMapRenderer({ byId, say, choose }: Page): Renderer {
  const [card, canvas] = [byId("island-map-card"), byId<HTMLCanvasElement>("island-map")];
  const menu = byId<HTMLSelectElement>("island-measure");
  const [dataChanged, viewChanged] = [changeDetector(), changeDetector()];
  let key: KeyEntry[] = [];
  let strips: Strips | undefined;
  let placeAt = (_event: MouseEvent): { deme: number; generation: number } | undefined => undefined;
  let latest: { view: ViewState; series: Series };
  card.firstElementChild?.append(pictureButton(card, "islands", () => key));
  menu.addEventListener("change", () => choose({ measure: menu.value }));
  canvas.addEventListener("click", (event) => {
    const place = placeAt(event);
    if (place) choose({ ...atGeneration(latest.view, place.generation), deme: place.deme });
  });
  canvas.addEventListener("pointermove", (event) => {
    const place = placeAt(event);
    const figures = place && latest.view.run.demes.upTo(place.generation)?.items[place.deme]?.event;
    canvas.title = figures
      ? `deme ${figures.deme} at ${figures.generation}: ${shown(latest.series.read(figures))}`
      : "";
  });

  function stripsOf({ run, picked }: ViewState, series: Series, rows: number, pixels: number): Strips | undefined {
    const first = Math.max(run.demes.first?.generation ?? 0, picked.zoom?.[0] ?? 0);
    const last = Math.min(run.demes.last?.generation ?? -1, picked.zoom?.[1] ?? Number.POSITIVE_INFINITY);
    const columns = Math.min(last - first + 1, pixels);
    if (columns < 1) return undefined;
    const peaks = run.start.settings.measures.includes(series.name) ? peaksOf(run, series, rows) : undefined;
    const values = new Float64Array(rows * columns).fill(Number.NaN);
    for (let column = 0; column < columns; column++) {
      const entry = run.demes.upTo(first + Math.floor((column * (last - first + 1)) / columns));
      for (const { event } of entry?.items ?? [])
        values[event.deme * columns + column] = (series.read(event) ?? Number.NaN) / (peaks?.[event.deme] || 1);
    }
    const layer = encodeLayer(values);
    const cells = decodeLayer(layer);
    // Light is fit, as on the grid, or else high: an island that loses its diversity goes dark.
    const lowIsLight = series.name === "best" && !run.start.settings.maximize;
    const [low, high = low] = [layer.levels[0], layer.levels.at(-1)];
    const byRank = logFloor([[...layer.levels]]) !== undefined;
    const shades = byRank
      ? shadesOf(layer.levels.length, cells)
      : layer.levels.map((level) => (level - low) / (high - low || 1));
    const colors = shades.map((shade) => colorAt(VIRIDIS, lowIsLight ? shade : 1 - shade));
    const ends = [low, high].map((end) => (peaks ? `${shown(Math.floor(1000 * end) / 10)}%` : shown(end)));
    const [light, dark] = lowIsLight ? ends : ends.reverse();
    key = showRamp(byId("island-ramp"), VIRIDIS, light, dark);
    return { first, last, byRank, byShare: peaks !== undefined, bitmap: bitmapOf(columns, rows, cells, colors) };
  }

  return (view) => {
    const { run, picked, theme, generation } = view;
    const rows = demeCount(run.start.settings);
    card.hidden = rows < 2;
    if (card.hidden) return;
    const all = [...measureSeries(run), ...progressSeries(run)];
    const series = all.find(({ name }) => name === (picked.measure ?? USUAL_MEASURE)) ?? all[0];
    latest = { view, series };
    showOptions(
      menu,
      all.map(({ name, title }) => [name, title]),
      series.name,
    );
    const [left, top] = [(3.9 + 0.7 * String(rows - 1).length) * theme.fontSize, 0.6 * theme.fontSize];
    const [width, height] = [
      canvas.clientWidth - left - 5 * theme.fontSize,
      canvas.clientHeight - top - 1.7 * theme.fontSize,
    ];
    const pixels = Math.floor(width * devicePixelRatio);
    if (dataChanged(run, run.generations.last, series.name, picked.zoom, pixels))
      strips = stripsOf(view, series, rows, pixels);
    const meaning = series.meaning && `${series.title}: ${series.meaning[0].toLowerCase()}${series.meaning.slice(1)}.`;
    say(
      "island-map-note",
      sentences(
        meaning,
        strips?.byShare && "The islands differ in size, so each is coloured by its share of its own peak.",
        strips?.byRank && "Colours go by rank.",
        sampledDemes(run),
        strips && skipped(strips),
      ),
    );
    if (!viewChanged(strips, generation, picked.deme, theme, canvas.clientWidth, canvas.clientHeight)) return;

    const context = freshCanvas(canvas);
    if (!strips) return;
    const { first, last } = strips;
    draw(context, view, series, strips, { left, top, width, height });
    placeAt = ({ offsetX, offsetY }) => {
      const deme = Math.floor(((offsetY - top) / height) * rows);
      const at = first + Math.floor(((offsetX - left) / width) * (last - first + 1));
      return deme >= 0 && deme < rows ? { deme, generation: at < first || at > last ? generation : at } : undefined;
    };
  };
}

/** A measure grows with the population, so on one scale islands of unlike size would show only their sizes. */
function peaksOf(run: RunHistory, series: Series, rows: number): Float64Array | undefined {
  const [sizes, peaks] = [new Float64Array(rows), new Float64Array(rows)];
  for (const { deme, size } of run.placementAt()?.actors ?? []) sizes[deme] += size;
  // A population that does not divide evenly leaves some islands one more.
  if (sizes.every((size) => Math.abs(size - sizes[0]) <= 1)) return undefined;
  for (const { items } of run.demes.entries) {
    for (const { event } of items) {
      const value = series.read(event) ?? 0;
      if (value < 0) return undefined;
      peaks[event.deme] = Math.max(peaks[event.deme], value);
    }
  }
  return peaks;
}

function skipped({ first, last, bitmap }: Strips): string {
  const span = last - first + 1;
  return bitmap.width < span
    ? `Sampled: ${shown(bitmap.width)} of ${shown(span)} generations fit; zoom in for all.`
    : "";
}

function draw(context: CanvasRenderingContext2D, view: ViewState, series: Series, strips: Strips, frame: Frame): void {
  const { run, theme, generation } = view;
  const { first, last, bitmap } = strips;
  const { left, top, width, height } = frame;
  const rowHeight = height / bitmap.height;
  const xOf = (at: number): number => left + (width * (at - first + 0.5)) / (last - first + 1);
  const isShown = (at: number): boolean => at >= first && at <= last;
  const write = (text: string, x: number, y: number, textAlign: CanvasTextAlign, bold = false): void =>
    Object.assign(context, {
      fillStyle: bold ? theme.ink : theme.muted,
      font: bold ? `bold ${theme.font}` : theme.font,
      textAlign,
    }).fillText(text, x, y);
  Object.assign(context, { imageSmoothingEnabled: false, textBaseline: "middle" });
  context.drawImage(bitmap, left, top, width, height);

  const [figures, single] = [run.demes.at(generation), singledOut(view)];
  const labelEvery = Math.ceil((1.15 * theme.fontSize) / rowHeight);
  for (let deme = 0; deme < bitmap.height; deme++) {
    const y = top + deme * rowHeight;
    if (rowHeight > 6) Object.assign(context, { fillStyle: theme.card }).fillRect(left, y - 0.5, width, 1);
    if ((deme - (single ?? 0)) % labelEvery !== 0) continue;
    write(`deme ${deme}`, left - 5, y + rowHeight / 2, "right", deme === single);
    const value = shown(figures[deme] && series.read(figures[deme]));
    write(value, left + width + 5, y + rowHeight / 2, "left", deme === single);
  }
  for (const tick of ticksBetween(first, Math.max(last, first + 1))
    .filter(Number.isInteger)
    .filter(isShown)) {
    write(tickLabel(tick), xOf(tick), top + height + theme.fontSize, "center");
  }
  for (const { items, generation: at } of run.commands.entries.filter((entry) => isShown(entry.generation))) {
    Object.assign(context, { fillStyle: theme.card, strokeStyle: theme.ink, lineWidth: 1 });
    for (const { event } of items) {
      const { deme } = event.command;
      drawTriangle(context, xOf(at), typeof deme === "number" ? top + deme * rowHeight : 0.5, 0.6 * theme.fontSize);
    }
  }
  Object.assign(context, { strokeStyle: theme.ink, lineWidth: 2 });
  if (single !== undefined) context.strokeRect(left, top + single * rowHeight, width, rowHeight);
  if (view.isLatest || !isShown(generation)) return;
  Object.assign(context, { fillStyle: theme.bad }).fillRect(xOf(generation) - 1, 0, 2, top + height + 3);
}
