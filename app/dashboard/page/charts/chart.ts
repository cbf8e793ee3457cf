import uPlot from "uplot";
import { changeDetector, drawTriangle, html, type KeyEntry, setText } from "../dom.ts";
import { pictureButton } from "../downloads.ts";
import { sentences } from "../state/sampling.ts";
import { type Picked, shown, type ViewState } from "../state/view.ts";
import { type Theme, translucent } from "../theme.ts";
import { tickLabel } from "./axis.ts";
import { type Line, type Lines, singledOut, type Values } from "./lines.ts";
import { flattens, logFloor } from "./scale.ts";
import type { Series } from "./series.ts";

const OPACITY = { leading: 1, plain: 0.8, faint: 0.35 };
/** A shorter drag is a click. */
const LEAST_DRAG = 6;
const STEPS = Array.from({ length: 28 }, (_, power) =>
  [1, 2, 5].map((digit) => Number(`${digit}e${power - 15}`)),
).flat();
const WHOLE_STEPS = STEPS.filter((step) => step >= 1);

export interface Drawing extends Lines {
  readonly migrations: readonly number[];
  readonly commands: readonly number[];
  readonly key: readonly KeyEntry[];
  readonly isSampled: boolean;
}

/** One figure over the generations, in a card of its own. */
export class Chart {
  /** Holds the card, unless that is enlarged. */
  readonly place = html("div", { class: "place" });
  private readonly card: HTMLElement;
  private readonly series: Series;
  private readonly choose: (picked: Picked) => void;
  private readonly largePlace: HTMLElement;
  private readonly enlarge: HTMLElement;
  private readonly note = html("p", { class: "note" });
  private readonly value = html("span", { class: "value" });
  private readonly frame = html("div", { class: "plot", role: "img", tabindex: 0 });
  private readonly marker = html("div", { class: "marker" });
  private readonly styleChanged = changeDetector();
  private readonly dataChanged = changeDetector();
  private readonly resizing = new ResizeObserver(() => this.plot?.setSize(this.size()));
  private plot?: uPlot;
  private drawing?: Drawing;
  private view?: ViewState;
  private values: Values[] = [];
  private logarithmic = false;

  constructor(series: Series, choose: (picked: Picked) => void, largePlace: HTMLElement) {
    const { name, title } = series;
    this.series = series;
    this.choose = choose;
    this.largePlace = largePlace;
    this.enlarge = html("button", { type: "button", class: "quiet", "aria-label": `Enlarge ${title}` }, "⤢");
    this.enlarge.addEventListener("click", () =>
      choose({ chart: this.view?.picked.chart === name ? undefined : name }),
    );
    const header = html("header", {}, html("h3", { title: name }, title), this.value, this.enlarge);
    this.card = html("section", { class: "card chart", "data-name": name }, header, this.note, this.frame);
    header.append(pictureButton(this.card, name, () => this.drawing?.key ?? []));
    this.resizing.observe(this.frame);
  }

  show(view: ViewState, drawing: Drawing): void {
    this.view = view;
    this.drawing = drawing;
    this.placeCard(view.picked.chart === this.series.name);
    if (this.styleChanged(view.theme, ...drawing.lines.flatMap(({ weight, color }) => [weight, color]))) {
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
    this.place.remove();
  }

  private placeCard(isLarge: boolean): void {
    const { card, enlarge } = this;
    const place = isLarge ? this.largePlace : this.place;
    if (card.parentElement === place) return;
    const hadFocus = card.matches(":focus-within");
    place.append(card);
    enlarge.ariaPressed = String(isLarge);
    if (!hadFocus) return;
    enlarge.focus({ preventScroll: true });
    card.scrollIntoView({ block: "center" });
  }

  private size(): { width: number; height: number } {
    return { width: this.frame.clientWidth, height: this.frame.clientHeight };
  }

  private fill({ generations, lines, isSampled }: Drawing): void {
    const { title, meaning, read } = this.series;
    this.values = lines.map((line) => line.values(read));
    const whole = lines.findIndex(({ isWhole }) => isWhole);
    const isOffScale = whole >= 0 && flattens(this.values[whole], this.values.toSpliced(whole, 1));
    if (isOffScale) this.values[whole] = generations.map(() => null);
    const floor = logFloor(this.values);
    const scaled = (value: Values[number]): Values[number] =>
      floor && typeof value === "number" ? Math.log10(Math.max(value, floor)) : value;
    this.logarithmic = floor !== undefined;
    this.plot?.setData([generations, ...(floor ? this.values.map((values) => values.map(scaled)) : this.values)]);
    const zero = floor && this.values.some((values) => values.includes(0)) ? ", with 0 lowest" : "";
    const explained = meaning + (floor ? ` (log scale${zero})` : "");
    const remarks = sentences(isOffScale && "The whole population is off this scale.", isSampled && "Sampled.");
    setText(this.note, explained && remarks ? `${explained}. ${remarks}` : explained + remarks);
    this.frame.ariaLabel = `${title} over ${generations.length} generations. The arrow keys pick a generation and a deme.`;
  }

  private placeMarker(): void {
    const { plot, view, marker } = this;
    const [first, last] = view?.picked.zoom ?? [0, Number.POSITIVE_INFINITY];
    marker.hidden = !view || view.isLatest || view.generation < first || view.generation > last;
    if (plot && view && !marker.hidden) marker.style.left = `${plot.valToPos(view.generation, "x") - 1}px`;
  }

  /** Of the line nearest to the pointer, or else of the leading line in the generation shown. */
  private showValue(): void {
    const { plot, view, drawing, values } = this;
    if (!plot || !view || !drawing) return;
    const { idx: at, top = 0 } = plot.cursor;
    if (typeof at !== "number" || at >= drawing.generations.length) {
      const { run, generation } = view;
      const deme = singledOut(view);
      const figures = deme === undefined ? run.generations.at(generation)[0] : run.demes.at(generation)[deme];
      setText(this.value, (deme === undefined ? "" : `deme ${deme}: `) + shown(figures && this.series.read(figures)));
      return;
    }
    const away = values.map((_, line) => Math.abs(plot.valToPos(plot.data[line + 1][at] ?? Number.NaN, "y") - top));
    const nearest = away.lastIndexOf(Math.min(...away.filter(Number.isFinite)));
    const line = drawing.lines[nearest];
    const which = line && drawing.lines.length > 1 ? `${line.name} ` : "";
    setText(this.value, `${which}at ${shown(drawing.generations[at])}: ${shown(values[nearest]?.[at])}`);
  }

  private range(): [number, number] {
    const generations = this.drawing?.generations ?? [];
    const [first = 0, last = 0] = [generations[0], generations.at(-1)];
    return [...(this.view?.picked.zoom ?? [first, Math.max(last, first + 5)])];
  }

  private zoomToSelection(plot: uPlot): void {
    const { left, width } = plot.select;
    const [first, last] = [left, left + width].map((x) => Math.round(plot.posToVal(x, "x")));
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (first < last) this.choose({ zoom: [first, last] });
  }

  private createPlot(theme: Theme, lines: readonly Line[]): uPlot {
    const axis = { stroke: theme.muted, font: theme.font, ticks: { show: false }, gap: 4 };
    const yLabels = (ticks: number[]): string[] => ticks.map((tick) => tickLabel(this.logarithmic ? 10 ** tick : tick));
    const plot = new uPlot(
      {
        ...this.size(),
        padding: [8, 1.5 * theme.fontSize, 0, 0],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: LEAST_DRAG } },
        scales: { x: { time: false, range: () => this.range() } },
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
          drawAxes: [(drawn) => this.drawing && markEvents(drawn, this.drawing, theme)],
          draw: [() => this.placeMarker()],
          setSelect: [(drawn) => this.zoomToSelection(drawn)],
          setCursor: [() => this.showValue()],
        },
      },
      [[], ...lines.map(() => [])],
      this.frame,
    );
    plot.over.append(this.marker);
    plot.over.addEventListener("click", ({ offsetX }) =>
      this.choose({ generation: Math.round(plot.posToVal(offsetX, "x")) }),
    );
    plot.over.addEventListener("dblclick", () => this.choose({ zoom: undefined }));
    return plot;
  }
}

function seriesOf({ color, weight }: Line, theme: Theme): uPlot.Series {
  return {
    stroke: translucent(color, OPACITY[weight]),
    width: ((weight === "leading" ? 2 : 1) * theme.fontSize) / 12,
    points: { show: ({ data }) => data[0].length === 1, fill: color },
  };
}

/** Migrations along the bottom, and commands along the top. */
function markEvents(plot: uPlot, { migrations, commands }: Drawing, theme: Theme): void {
  const { ctx: context, bbox } = plot;
  const [width, height] = [1.5 * devicePixelRatio, 6 * devicePixelRatio];
  const placesOf = (generations: readonly number[]): number[] =>
    generations
      .map((at) => plot.valToPos(at, "x", true))
      .filter((x) => x >= bbox.left && x <= bbox.left + bbox.width + 1);
  context.save();
  context.fillStyle = theme.muted;
  for (const x of placesOf(migrations)) context.fillRect(x - width / 2, bbox.top + bbox.height - height, width, height);
  Object.assign(context, { fillStyle: theme.ink, strokeStyle: theme.card, lineWidth: 1 });
  for (const x of placesOf(commands)) drawTriangle(context, x, 0, 8 * devicePixelRatio);
  context.restore();
}
