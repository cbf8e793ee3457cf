import type { Status } from "../dashboard.ts";
import { byId, changeDetector, html, say } from "./dom.ts";
import type { Picked, Renderer, ViewState } from "./view-state.ts";

const REPLAY_STEP_MS = 120;
const MOST_REPLAY_STEPS = 300;

const [pause, step, stop] = ["pause", "step", "stop"].map((id) => byId<HTMLButtonElement>(id));
const pace = byId<HTMLSelectElement>("pace");
const statusChanged = changeDetector();

// If it fails, the page shows that it is disconnected anyway.
const send = (action: string): void => void fetch(`control/${action}`, { method: "POST" }).catch(() => {});

export function showControls(status: Status | undefined): void {
  if (!statusChanged(status)) return;
  if (status) byId("controls").hidden = status.source !== undefined;
  for (const control of [pause, step, stop, pace]) control.disabled = !status?.controllable;
  say(pause, status?.paused ? "Resume" : "Pause");
  const value = String(status?.pace ?? "");
  if (![...pace.options].some((option) => option.value === value)) {
    pace.append(html("option", { value }, `${value} a second`));
  }
  pace.value = value;
}

/** The buttons that act on the run, and the slider through its past. */
export function timelineRenderer(choose: (picked: Picked) => void): Renderer {
  const slider = byId<HTMLInputElement>("slider");
  let view: ViewState;
  let replaying: number | undefined;
  const kept = (): number[] => view.run.generations.entries.map(({ generation }) => generation);

  function show(generation: number | undefined): void {
    const atEnd = generation === undefined || generation >= Number(slider.max);
    choose(atEnd ? { generation: undefined } : { generation, run: view.run.start.run });
  }

  function endReplay(): void {
    clearInterval(replaying);
    replaying = undefined;
    say("replay", "Replay");
  }

  /** Goes to a generation that was kept, looking on in the direction of travel. */
  function seek(wanted: number): void {
    endReplay();
    const forward = wanted > view.generation;
    show(forward ? kept().find((at) => at >= wanted) : (kept().findLast((at) => at <= wanted) ?? wanted));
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

  const act = (action: string): void => {
    send(action);
    seek(Number.POSITIVE_INFINITY);
  };
  pause.addEventListener("click", () => (pause.textContent === "Pause" ? send("pause") : act("resume")));
  step.addEventListener("click", () => act("step"));
  stop.addEventListener("click", () => send("stop"));
  pace.addEventListener("change", () => send(`pace?rate=${pace.value}`));
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  byId("latest").addEventListener("click", () => seek(Number.POSITIVE_INFINITY));
  byId("replay").addEventListener("click", () => (replaying ? endReplay() : replay()));
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    if (!view || ctrlKey || metaKey || altKey || (target as Element).closest("select")) return;
    if (key.toLowerCase() === "p") pause.click();
    if (key.toLowerCase() === "n") step.click();
    if ((target as Element).closest("#slider, .scroller")) return;
    if (key === "ArrowLeft") seek(view.generation - 1);
    if (key === "ArrowRight") seek(view.generation + 1);
  });

  return (next) => {
    view = next;
    slider.min = String(view.run.generations.first?.generation ?? 0);
    slider.max = String(view.run.generations.last?.generation ?? 0);
    slider.valueAsNumber = view.generation;
  };
}
