import type { RunHistory } from "../../../../sinks/log/history.ts";
import { demeCount } from "../../../../sinks/log/layout.ts";
import { changeDetector, type Elements, type KeyEntry, showKey } from "../dom.ts";
import { type Picked, type Renderer, shown, type ViewState } from "../view-state.ts";
import { Chart, type Drawing, type Series } from "./chart.ts";
import { linesOf } from "./lines.ts";

const MOST_LINES_IN_KEY = 12;

function progressSeries({ start }: RunHistory): Series[] {
  const direction = start.settings.maximize ? "higher" : "lower";
  return [
    {
      name: "best",
      title: "Best fitness",
      meaning: `The fittest program of each generation: ${direction} is better`,
      read: ({ best }) => best,
    },
    {
      name: "meanSize",
      title: "Mean size",
      meaning: "How many nodes a program has, on average",
      read: ({ meanSize }) => meanSize,
    },
  ];
}

function measureSeries({ start: { settings } }: RunHistory): Series[] {
  return settings.measures.map((name) => ({
    name,
    title: name,
    meaning: String(settings.meanings?.[name] ?? ""),
    read: ({ measures }) => (Object.hasOwn(measures, name) ? measures[name] : undefined),
  }));
}

function drawingOf(view: ViewState, behind: Parameters<typeof linesOf>[1]): Drawing {
  const { generations, lines } = linesOf(view, behind);
  const migrations = view.run.migrations.entries.map(({ generation }) => generation);
  const key: KeyEntry[] = [...lines.slice(-1), ...lines.slice(0, -1).slice(-MOST_LINES_IN_KEY)];
  if (migrations.length > 0) key.push({ label: "migration", color: view.theme.muted, shape: "tick" });
  return { generations, lines, migrations, key };
}

/** A chart each for fitness, size and the run's measures. */
export function chartsRenderer({ byId, say }: Elements, choose: (picked: Picked) => void): Renderer {
  const [byDeme, overlay] = ["by-deme", "overlay"].map((id) => byId<HTMLInputElement>(id));
  const [seriesChanged, dataChanged] = [changeDetector(), changeDetector()];
  let charts: Chart[] = [];
  let drawing: Drawing;
  let latest: ViewState;

  function chartsIn(id: string, allSeries: Series[]): Chart[] {
    const pick = (generation: number): void => choose({ generation, run: latest.run.start.run });
    const made = allSeries.map((series) => new Chart(series, pick));
    byId(id).append(...made.map(({ card }) => card));
    return made;
  }

  return (view) => {
    const { history, run, theme } = view;
    const { settings } = run.start;
    const overlaid = history.runs.size > 1 && overlay.checked;
    const hasDemes = demeCount(settings) > 1 && !overlaid;
    const behind = overlaid ? "runs" : hasDemes && byDeme.checked ? "demes" : "nothing";
    latest = view;
    byId("overlay-choice").hidden = history.runs.size < 2;
    byId("demes-choice").hidden = !hasDemes;

    if (seriesChanged(settings.maximize, ...settings.measures)) {
      for (const chart of charts) chart.remove();
      charts = [...chartsIn("progress", progressSeries(run)), ...chartsIn("measures", measureSeries(run))];
    }
    if (dataChanged(run, behind, theme, ...Array.from(history.runs.values(), ({ generations }) => generations.last))) {
      drawing = drawingOf(view, behind);
      showKey(byId("key"), drawing.key);
    }
    for (const chart of charts) chart.show(view, drawing);

    const { spacing } = run.generations;
    const thinned = `This run is long, so the page keeps one generation in ${shown(spacing)}. --csv and --json keep all.`;
    say("charts-note", settings.measures.length === 0 ? "This run has no measures." : spacing > 1 ? thinned : "");
  };
}
