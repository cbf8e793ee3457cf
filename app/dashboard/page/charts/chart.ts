import uPlot from "uplot";
import { changeDetector, html, type KeyEntry, setText } from "../dom.ts";
import { pictureButton } from "../downloads.ts";
import { type Theme, translucent } from "../theme.ts";
import { shown, type ViewState } from "../view-state.ts";
import { tickLabel } from "./axis.ts";
import type { Line, Lines, Reading } from "./lines.ts";

/** Errors that span more than this factor are drawn by their logarithms. */
const LOG_SPAN = 1000;
const LARGEST_LINEAR = 1e12;
const STEPS = Array.from({ length: 28 }, (_, power) =>
  [1, 2, 5].map((digit) => Number(`${digit}e${power - 15}`)),
).flat();
const WHOLE_STEPS = STEPS.filter((step) => step >= 1);

export interface Series {
  readonly name: string;
  readonly title: string;
  readonly meaning: string;
  readonly read: Reading;
}

export interface Drawing extends Lines {
  readonly migrations: readonly number[];
  readonly key: readonly KeyEntry[];
}

type Values = ReturnType<Line["values"]>;

/** One figure over the generations, in a card of its own. */
export class Chart {
  readonly card: HTMLElement;
  private readonly series: Series;
  private readonly pick: (generation: number) => void;
  private readonly note = html("p", { class: "note" });
  private readonly value = html("span", { class: "value" });
  private readonly frame = html("div", { class: "plot", role: "img" });
  private readonly marker = html("div", { class: "marker" });
  private readonly styleChanged = changeDetector();
  private readonly dataChanged = changeDetector();
  private readonly resizing = new ResizeObserver(() => this.plot?.setSize(this.size()));
  private plot?: uPlot;
  private drawing?: Drawing;
  private view?: ViewState;
  private values: Values[] = [];
  private logarithmic = false;

  constructor(series: Series, pick: (generation: number) => void) {
    this.series = series;
    this.pick = pick;
    const header = html("header", {}, html("h3", {}, series.title), this.value);
    this.card = html("section", { class: "card chart", "data-name": series.name }, header, this.note, this.frame);
    header.append(pictureButton(this.card, series.name, () => this.drawing?.key ?? []));
    this.resizing.observe(this.frame);
  }

  show(view: ViewState, drawing: Drawing): void {
    this.view = view;
    this.drawing = drawing;
    if (this.styleChanged(view.theme, ...drawing.lines.flatMap(({ label, color }) => [label, color]))) {
      this.plot?.destroy();
      this.plot = this.createPlot(view.theme, drawing.lines);
    }
    if (this.dataChanged(drawing, this.plot)) this.fill(drawing);
    this.placeMarker();
    this.showValue();
  }

  remove(): void {
    this.resizing.disconnect();
    this.plot?.destroy();
    this.card.remove();
  }

  private size(): { width: number; height: number } {
    return { width: this.frame.clientWidth, height: this.frame.clientHeight };
  }

  private fill({ generations, lines }: Drawing): void {
    const { title, meaning, read } = this.series;
    this.values = lines.map((line) => line.values(read));
    const floor = logFloor(this.values);
    const scaled = (value: Values[number]): Values[number] =>
      floor && typeof value === "number" ? Math.log10(Math.max(value, floor)) : value;
    this.logarithmic = floor !== undefined;
    this.plot?.setData([generations, ...(floor ? this.values.map((values) => values.map(scaled)) : this.values)]);
    const zero = floor && this.values.some((values) => values.includes(0)) ? ", with 0 lowest" : "";
    setText(this.note, meaning + (floor ? ` (log scale${zero})` : ""));
    this.frame.ariaLabel = `${title}, from ${shown(this.values.at(-1)?.[0])} at the start, over ${generations.length} points`;
  }

  private placeMarker(): void {
    const { plot, view, marker } = this;
    marker.hidden = view?.isLatest ?? true;
    if (plot && view && !marker.hidden) marker.style.left = `${plot.valToPos(view.generation, "x") - 1}px`;
  }

  /** Of the line nearest to the pointer, or else of the leading line in the generation shown. */
  private showValue(): void {
    const { plot, view, drawing, values } = this;
    if (!plot || !view || !drawing) return;
    const { idx: at, top = 0 } = plot.cursor;
    if (typeof at !== "number" || at >= drawing.generations.length) {
      const [figures] = view.run.generations.at(view.generation);
      setText(this.value, shown(figures && this.series.read(figures)));
      return;
    }
    const away = values.map((_, line) => Math.abs(plot.valToPos(plot.data[line + 1][at] ?? Number.NaN, "y") - top));
    const nearest = away.lastIndexOf(Math.min(...away.filter(Number.isFinite)));
    const line = drawing.lines[nearest];
    const which = line && !line.leading ? `${line.label.replace(/^(\d+):.*/s, "run $1")} ` : "";
    setText(this.value, `${which}at ${shown(drawing.generations[at])}: ${shown(values[nearest]?.[at])}`);
  }

  private createPlot(theme: Theme, lines: readonly Line[]): uPlot {
    const axis = { stroke: theme.muted, font: theme.font, ticks: { show: false }, gap: 4 };
    const yLabels = (ticks: number[]): string[] => ticks.map((tick) => tickLabel(this.logarithmic ? 10 ** tick : tick));
    const plot = new uPlot(
      {
        ...this.size(),
        padding: [8, 1.5 * theme.fontSize, 0, 0],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: false } },
        scales: { x: { time: false, range: (_, first, last) => [first ?? 0, Math.max(last ?? 0, (first ?? 0) + 5)] } },
        axes: [
          {
            ...axis,
            size: 1.7 * theme.fontSize,
            grid: { show: false },
            incrs: WHOLE_STEPS,
            values: (_, ticks) => ticks.map(tickLabel),
          },
          {
            ...axis,
            size: (_, labels) =>
              theme.fontSize * Math.max(2.6, ...(labels ?? []).map(({ length }) => 0.6 * length + 0.6)),
            space: 1.4 * theme.fontSize,
            grid: { stroke: theme.rule, width: 1 },
            values: (_, ticks) => yLabels(ticks),
            incrs: () => (this.logarithmic ? WHOLE_STEPS : STEPS),
          },
        ],
        series: [{}, ...lines.map((line) => seriesOf(line, theme))],
        hooks: {
          drawAxes: [(drawn) => markMigrations(drawn, this.drawing?.migrations ?? [], theme)],
          draw: [() => this.placeMarker()],
          setCursor: [() => this.showValue()],
        },
      },
      [[], ...lines.map(() => [])],
      this.frame,
    );
    plot.over.append(this.marker);
    plot.over.addEventListener("click", ({ offsetX }) => this.pick(Math.round(plot.posToVal(offsetX, "x"))));
    return plot;
  }
}

function seriesOf({ color, leading }: Line, theme: Theme): uPlot.Series {
  return {
    stroke: leading ? color : translucent(color, 0.8),
    width: ((leading ? 2 : 1) * theme.fontSize) / 12,
    points: { show: ({ data }) => data[0].length === 1, fill: color },
  };
}

/** Where 0 is drawn, if the values need a logarithmic axis. */
function logFloor(lines: readonly Values[]): number | undefined {
  let [least, most] = [Number.POSITIVE_INFINITY, 0];
  for (const values of lines) {
    for (const value of values) {
      if (!value) continue;
      if (value < 0) return undefined;
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  }
  return most > LOG_SPAN * least || most > LARGEST_LINEAR
    ? Math.max(Number.MIN_VALUE, least / Math.max(10, most ** 0.2 / least ** 0.2))
    : undefined;
}

function markMigrations(plot: uPlot, generations: readonly number[], theme: Theme): void {
  const { ctx: context, bbox } = plot;
  const [width, height] = [1.5 * devicePixelRatio, 6 * devicePixelRatio];
  context.save();
  context.fillStyle = theme.muted;
  for (const generation of generations) {
    context.fillRect(plot.valToPos(generation, "x", true) - width / 2, bbox.top + bbox.height - height, width, height);
  }
  context.restore();
}
