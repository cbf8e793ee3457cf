import { count } from "../../../../core/numbers.ts";
import { demeCount } from "../../../../sinks/log/layout.ts";
import { changeDetector, html, type KeyEntry, swatchOf } from "../dom.ts";
import { problemOf } from "../state/runs.ts";
import { sampledDemes, sampledGenerations, sentences } from "../state/sampling.ts";
import { atGeneration, type Page, type Picked, type Renderer, shown, type ViewState } from "../state/view.ts";
import { Chart, type Drawing } from "./chart.ts";
import { type Line, linesOf, singledOut } from "./lines.ts";
import { measureSeries, progressSeries, type Series } from "./series.ts";
import { zoomedBy } from "./zoom.ts";

const MOST_LINES_IN_KEY = 12;
const MOST_OVERLAID = 100;

/** A chart each for fitness, size and the run's measures, and the key and switches that they share. */
export function chartsRenderer({ byId, say, choose, signal }: Page): Renderer {
  const [byDeme, overlay] = ["by-deme", "overlay"].map((id) => byId<HTMLInputElement>(id));
  const [seriesChanged, dataChanged, keyChanged] = [changeDetector(), changeDetector(), changeDetector()];
  let charts: Chart[] = [];
  let drawing: Drawing;
  let latest: ViewState;
  const removeCharts = (): void => {
    for (const chart of charts) chart.remove();
  };
  signal.addEventListener("abort", removeCharts);
  byDeme.addEventListener("change", () => choose({ hideDemes: !byDeme.checked }));
  overlay.addEventListener("change", () => choose({ hideRuns: !overlay.checked }));
  byId("zoom-in").addEventListener("click", () => choose(zoomedBy(latest, 0.5)));
  byId("zoom-out").addEventListener("click", () => choose(zoomedBy(latest, 2)));
  byId("zoom-all").addEventListener("click", () => choose({ zoom: undefined }));

  function chartsIn(id: string, allSeries: Series[]): Chart[] {
    const pick = ({ generation, ...rest }: Picked): void =>
      choose(generation === undefined ? rest : atGeneration(latest, generation));
    const made = allSeries.map((series) => new Chart(series, pick, byId("enlarged")));
    byId(id).append(...made.map(({ place }) => place));
    return made;
  }

  /** The entry of a deme singles it out, and that of a run brings it into view. */
  function keyItem(entry: KeyEntry & Partial<Line>): HTMLElement {
    const { label, deme, run, weight } = entry;
    if (deme === undefined && run === undefined) return html("li", {}, swatchOf(entry), label);
    const pressed = weight === "leading";
    const button = html("button", { type: "button", "aria-pressed": String(pressed) }, swatchOf(entry), label);
    button.addEventListener("click", () => choose(deme === undefined ? { run } : { deme: pressed ? undefined : deme }));
    return html("li", {}, button);
  }

  function showKey({ key }: Drawing, view: ViewState): void {
    if (!keyChanged(JSON.stringify(key), view.run, singledOut(view))) return;
    const list = byId("key");
    const focused = list.querySelector(":focus")?.textContent;
    list.replaceChildren(...key.map(keyItem));
    [...list.querySelectorAll("button")].find(({ textContent }) => textContent === focused)?.focus();
  }

  return (view) => {
    const { history, run, theme, picked } = view;
    const { settings } = run.start;
    const others = [...history.runs.values()].filter((other) => other !== run);
    const alike = others.filter((other) => problemOf(other) === problemOf(run));
    const overlaid = picked.hideRuns || singledOut(view) !== undefined ? [] : alike.slice(-MOST_OVERLAID);
    const hasDemes = demeCount(settings) > 1 && overlaid.length === 0;
    const showsDemes = hasDemes && (!picked.hideDemes || singledOut(view) !== undefined);
    latest = view;
    byId("overlay-choice").hidden = alike.length === 0 || singledOut(view) !== undefined;
    byId("demes-choice").hidden = !hasDemes;
    [overlay.checked, byDeme.checked] = [!picked.hideRuns, showsDemes];
    byId("zoom-all").hidden = !picked.zoom;
    say("zoom-all", picked.zoom ? `${picked.zoom.map(shown).join(" to ")}: show all` : "");

    const [progress, measures] = [progressSeries(run), measureSeries(run)];
    if (seriesChanged(JSON.stringify([progress, measures]))) {
      removeCharts();
      charts = [...chartsIn("progress", progress), ...chartsIn("measures", measures)];
    }
    const stamps = [run, ...overlaid].map(({ generations }) => generations.last);
    if (dataChanged(run, showsDemes, picked.deme, picked.zoom, theme, ...stamps)) {
      const { generations, lines } = linesOf(view, overlaid, showsDemes);
      const [migrations, commands] = [run.migrations, run.commands].map(({ entries }) =>
        entries.map(({ generation }) => generation),
      );
      const distinct = [...new Map(lines.map((line) => [line.label, line])).values()];
      const named = distinct.slice(-MOST_LINES_IN_KEY).sort((a, b) => orderOf(a) - orderOf(b));
      const key: KeyEntry[] = [...named];
      if (named.length < distinct.length)
        key.push({ label: `and ${distinct.length - named.length} more`, color: theme.rule });
      if (migrations.length > 0) key.push({ label: "migration", color: theme.muted, shape: "tick" });
      if (commands.length > 0) key.push({ label: "command", color: theme.ink, shape: "triangle" });
      const isSampled = [run, ...overlaid].some(sampledGenerations) || (showsDemes && sampledDemes(run) !== "");
      drawing = { generations, lines, migrations, commands, key, isSampled };
      showKey(drawing, view);
    }
    for (const chart of charts) chart.show(view, drawing);

    const sampled = sampledGenerations(run) || sampledDemes(run);
    const apart = others.length - alike.length;
    say(
      "charts-note",
      sentences(
        sampled && `${sampled} --csv and --json keep all.`,
        overlaid.length > 0 && overlaid.length < alike.length && `The latest ${MOST_OVERLAID} other runs are overlaid.`,
        apart > 0 && `Left off the charts: ${count(apart, "run")} of another problem.`,
      ),
    );
    say("measures-note", measures.length === 0 ? "This run has no measures." : "");
  };
}

function orderOf({ deme, run, isWhole }: Line): number {
  return isWhole ? -2 : (deme ?? run ?? -1);
}
