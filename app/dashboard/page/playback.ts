import type { Control } from "../controls.ts";
import type { Status } from "../source.ts";
import { changeDetector, type Elements, html } from "./dom.ts";
import type { Picked, Renderer, ViewState } from "./view-state.ts";

const REPLAY_STEP_MS = 120;
const MOST_REPLAY_STEPS = 300;

export function controlsRenderer({ byId, say }: Elements): (status: Status | undefined) => void {
  const pace = byId<HTMLSelectElement>("pace");
  const changed = changeDetector();
  return (status) => {
    if (!changed(status?.controllable, status?.paused, status?.pace)) return;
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

/** The buttons that act on the run, and the slider through its past. */
export function timelineRenderer(
  { byId, say }: Elements,
  choose: (picked: Picked) => void,
  send: (control: Control) => void,
  keyboard: HTMLElement,
): Renderer {
  const [pause, step, stop] = ["pause", "step", "stop"].map((id) => byId(id));
  const pace = byId<HTMLSelectElement>("pace");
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

  const act = (type: "resume" | "step"): void => {
    send({ type });
    seek(Number.POSITIVE_INFINITY);
  };
  pause.addEventListener("click", () => (pause.textContent === "Pause" ? send({ type: "pause" }) : act("resume")));
  step.addEventListener("click", () => act("step"));
  stop.addEventListener("click", () => send({ type: "stop" }));
  pace.addEventListener("change", () => send({ type: "pace", rate: Number(pace.value) || undefined }));
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  byId("latest").addEventListener("click", () => seek(Number.POSITIVE_INFINITY));
  byId("replay").addEventListener("click", () => (replaying ? endReplay() : replay()));
  keyboard.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey } = event;
    const [target] = event.composedPath();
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
