import type { RunHistory } from "../../../sinks/history.ts";
import { demeCount } from "../../../sinks/layout.ts";
import { Chart, type Drawing, type Subject } from "./chart.ts";
import { byId, changeDetector, type KeyEntry, say, showKey } from "./dom.ts";
import { linesOf } from "./lines.ts";
import { type Choice, type Panel, type Scene, shown } from "./scene.ts";

const MOST_LINES_IN_KEY = 12;

function progressSubjects({ start }: RunHistory): Subject[] {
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

function measureSubjects({ start: { settings } }: RunHistory): Subject[] {
  return settings.measures.map((name) => ({
    name,
    title: name,
    meaning: String(settings.meanings?.[name] ?? ""),
    read: ({ measures }) => (Object.hasOwn(measures, name) ? measures[name] : undefined),
  }));
}

function drawingOf(scene: Scene, behind: Parameters<typeof linesOf>[1]): Drawing {
  const { generations, lines } = linesOf(scene, behind);
  const migrations = scene.run.migrations.entries.map(({ generation }) => generation);
  const key: KeyEntry[] = [...lines.slice(-1), ...lines.slice(0, -1).slice(-MOST_LINES_IN_KEY)];
  if (migrations.length > 0) key.push({ label: "migration", color: scene.theme.muted, shape: "tick" });
  return { generations, lines, migrations, key };
}

/** A chart each for fitness, size and the run's measures. */
export function chartsPanel(choose: (choice: Choice) => void): Panel {
  const [byDeme, overlay] = ["by-deme", "overlay"].map((id) => byId<HTMLInputElement>(id));
  const [subjectsChanged, dataChanged] = [changeDetector(), changeDetector()];
  let charts: Chart[] = [];
  let drawing: Drawing;
  let latest: Scene;

  function chartsIn(id: string, subjects: Subject[]): Chart[] {
    const pick = (generation: number): void => choose({ generation, run: latest.run.start.run });
    const made = subjects.map((subject) => new Chart(subject, pick));
    byId(id).append(...made.map(({ card }) => card));
    return made;
  }

  return (scene) => {
    const { history, run, theme } = scene;
    const { settings } = run.start;
    const overlaid = history.runs.size > 1 && overlay.checked;
    const hasDemes = demeCount(settings) > 1 && !overlaid;
    const behind = overlaid ? "runs" : hasDemes && byDeme.checked ? "demes" : "nothing";
    latest = scene;
    byId("overlay-choice").hidden = history.runs.size < 2;
    byId("demes-choice").hidden = !hasDemes;

    if (subjectsChanged(settings.maximize, ...settings.measures)) {
      for (const chart of charts) chart.remove();
      charts = [...chartsIn("progress", progressSubjects(run)), ...chartsIn("measures", measureSubjects(run))];
    }
    if (dataChanged(run, behind, theme, ...Array.from(history.runs.values(), ({ generations }) => generations.last))) {
      drawing = drawingOf(scene, behind);
      showKey(byId("key"), drawing.key);
    }
    for (const chart of charts) chart.show(scene, drawing);

    const { spacing } = run.generations;
    const thinned = `This run is long, so the page keeps one generation in ${shown(spacing)}. --csv and --json keep all.`;
    say("charts-note", settings.measures.length === 0 ? "This run has no measures." : spacing > 1 ? thinned : "");
  };
}
