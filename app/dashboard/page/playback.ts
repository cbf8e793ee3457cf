import type { Control } from "../controls.ts";
import type { Status } from "../source.ts";
import { nextDeme, zoomedBy } from "./charts/zoom.ts";
import { changeDetector, html } from "./dom.ts";
import { atGeneration, latestRun, type Page, type Renderer, shown, type ViewState } from "./state/view.ts";

const REPLAY_STEP_MS = 120;
const MOST_REPLAY_STEPS = 300;

export function controlsRenderer({ byId, say }: Page): (status: Status | undefined) => void {
  const pace = byId<HTMLSelectElement>("pace");
  const changed = changeDetector();
  return (status) => {
    if (!changed(status?.controllable, status?.paused, status?.pace, status?.source)) return;
    if (status) byId("controls").hidden = status.source !== undefined;
    for (const id of ["pause", "step", "stop", "pace"]) byId<HTMLButtonElement>(id).disabled = !status?.controllable;
    say("pause", status?.paused ? "Resume" : "Pause");
    const value = String(status?.pace ?? "");
    if (![...pace.options].some((option) => option.value === value)) {
      pace.append(html("option", { value }, `${value} a second`));
    }
    pace.value = value;
  };
}

/** The buttons that act on the run, the slider through its past, and the keys that are pressed within an element. */
export function timelineRenderer(page: Page, keyboard: HTMLElement): Renderer {
  const { byId, say, choose, signal } = page;
  const [pause, step, stop] = ["pause", "step", "stop"].map((id) => byId(id));
  const [pace, slider] = [byId<HTMLSelectElement>("pace"), byId<HTMLInputElement>("slider")];
  let view: ViewState;
  let replaying: number | undefined;
  const kept = (): number[] => view.run.generations.entries.map(({ generation }) => generation);
  // If it fails, the page shows that it is disconnected anyway.
  const send = (control: Control): void => void page.send(control).catch(() => {});

  /** At the end of the latest run, the page follows again whatever comes. */
  function show(generation: number | undefined): void {
    if (generation !== undefined && generation < view.latest) choose(atGeneration(view, generation));
    else choose({ generation: undefined, run: view.run === latestRun(view.history) ? undefined : view.run.start.run });
  }

  function endReplay(): void {
    clearInterval(replaying);
    replaying = undefined;
    say("replay", "Replay");
  }

  function follow(): void {
    endReplay();
    choose({ run: undefined, generation: undefined });
  }

  /** Goes to a generation that was kept, looking on in the direction of travel. */
  function seek(wanted: number): void {
    endReplay();
    const forward = wanted > view.generation;
    show(forward ? kept().find((at) => at >= wanted) : (kept().findLast((at) => at <= wanted) ?? view.generation));
  }

  function replay(): void {
    const ahead = kept().filter((generation) => view.isLatest || generation > view.generation);
    const stride = Math.ceil(ahead.length / MOST_REPLAY_STEPS);
    const steps = ahead.filter((_, index) => index % stride === 0);
    say("replay", "Hold");
    replaying = window.setInterval(() => {
      if (steps.length === 0) endReplay();
      show(steps.shift());
    }, REPLAY_STEP_MS);
  }

  function act(type: "resume" | "step"): void {
    send({ type });
    follow();
  }

  function onKey(event: KeyboardEvent): void {
    const target = event.composedPath()[0] as Element;
    if (!view || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("select, textarea, input[type=number]")) return;
    const key = event.key.toLowerCase();
    if (key === "p") pause.click();
    if (key === "n") step.click();
    if (key === "+" || key === "=" || key === "-") choose(zoomedBy(view, key === "-" ? 2 : 0.5));
    if (key === "escape") choose({ zoom: undefined, chart: undefined, deme: undefined });
    if (target.closest("#slider, .scroller")) return;
    // The view is drawn a frame later, and a second key may come before that.
    const from = view.picked.generation === undefined ? view.latest : Math.min(view.picked.generation, view.latest);
    if (key === "arrowleft" || key === "arrowright") {
      view = { ...view, generation: from };
      seek(from + (key === "arrowleft" ? -1 : 1));
    }
    if ((key === "arrowup" || key === "arrowdown") && target.closest(".plot, #island-map")) {
      event.preventDefault();
      choose(nextDeme(view, key === "arrowup" ? -1 : 1));
    }
  }

  pause.addEventListener("click", () => (pause.textContent === "Pause" ? send({ type: "pause" }) : act("resume")));
  step.addEventListener("click", () => act("step"));
  stop.addEventListener("click", () => send({ type: "stop" }));
  pace.addEventListener("change", () => send({ type: "pace", rate: Number(pace.value) || undefined }));
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  byId("latest").addEventListener("click", follow);
  byId("replay").addEventListener("click", () => (replaying ? endReplay() : replay()));
  keyboard.addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", endReplay);

  return (next) => {
    view = next;
    slider.min = String(view.run.generations.first?.generation ?? 0);
    slider.max = String(Math.max(view.latest, view.generation));
    slider.valueAsNumber = view.generation;
    say("slider-value", shown(view.generation));
  };
}
