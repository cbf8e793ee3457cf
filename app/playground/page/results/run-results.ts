import { count, figure } from "../../../../core/numbers.ts";
import { html } from "../../../dashboard/page/dom.ts";
import type { Source } from "../../../dashboard/source.ts";
import type { Answers } from "../../engine/jobs.ts";
import type { Settings } from "../../settings/field.ts";
import { fragmentOf, sidesOf, type Trial } from "../../settings/link.ts";
import { RUN_FIELDS } from "../../settings/run-fields.ts";
import { experimentOf, runCommandLine } from "../../settings/run-settings.ts";
import { typeScriptOf } from "../../settings/typescript.ts";
import { startJob } from "../engine.ts";
import { sentence } from "../form/form.ts";
import { createCodeCard } from "./code-card.ts";
import { segments } from "./segments.ts";
import { together } from "./together.ts";
import { dashboardOn, withCaveats } from "./watch.ts";

export const SIDE_NAMES = ["A", "B"];
const CAUTION = "One seed shows only what can happen. To learn which is better, add --runs 30 to both commands.";

export function differences([a, b = a]: readonly Settings[]): string[] {
  return RUN_FIELDS.filter(({ name }) => a[name] !== b[name]).map(({ name }) => name);
}

/** Runs a trial's experiments at once and shows them in an element, until the function returned is called. */
export function showRuns(results: HTMLElement, trial: Trial, pace: number | undefined): () => void {
  const runs = sidesOf(trial).map((_, side) => startSide(trial, side, pace));
  const sources = runs.map(({ source }) => source);
  const stage = html("div", { class: "columns" });
  let dashboards: ReturnType<typeof dashboardOn>[] = [];

  function show(shown: readonly Source[]): void {
    for (const { unmount } of dashboards) unmount();
    dashboards = shown.map(dashboardOn);
    stage.replaceChildren(...dashboards.map(({ element }) => element));
  }

  results.replaceChildren(html("div", { class: "columns" }, ...runs.map(({ card }) => card)), stage);
  if (trial.b) {
    const layouts = [[together(sources, SIDE_NAMES)], sources];
    const menu = segments(["On the same charts", "Side by side"], (layout) => show(layouts[layout]));
    stage.before(html("div", { class: "layouts" }, menu, html("p", { class: "hint" }, CAUTION)));
    show(layouts[0]);
  } else show(sources);
  return () => {
    show([]);
    for (const { end } of runs) end();
  };
}

function startSide(trial: Trial, side: number, pace: number | undefined) {
  const sides = sidesOf(trial);
  const settings = sides[side];
  const job = startJob({ type: "run", settings, pace });
  const { element: card, note } = createCodeCard("Repeat it", [
    { label: "Command", text: runCommandLine(settings) },
    { label: "TypeScript", text: typeScriptOf(experimentOf(settings)), file: "experiment.mts" },
    { label: "Link", text: new URL(`#${fragmentOf(trial)}`, location.href).href },
  ]);
  const outcome = html("p", { class: "hint", role: "status" }, "Running…");
  const error = html("p", { class: "error", role: "alert" });
  const differing = differences(sides);
  const own = RUN_FIELDS.filter(({ name, applies }) => differing.includes(name) && applies?.(settings) !== false);
  const summary = own.map(({ name, label }) => `${label}: ${settings[name] ?? "default"}`).join(" · ");
  const badge = html("span", { class: "badge", "data-side": side }, SIDE_NAMES[side]);
  const heading = html("div", {}, html("h2", {}, summary || "The same settings"), outcome);
  if (trial.b) card.prepend(html("div", { class: "side" }, badge, heading));
  card.append(error);
  void job.reply.then((reply) => {
    outcome.textContent = "answer" in reply ? outcomeOf(reply.answer) : "Failed.";
    if ("refusal" in reply) error.textContent = sentence(reply.refusal.message);
  });
  return { card, source: withCaveats(job, note), end: job.end };
}

function outcomeOf({ fitness, ending, solved, generation, evaluations }: Answers["run"]): string {
  const verdict = solved ? "Solved" : ending === "finished" ? "Not solved" : "Stopped";
  return `${verdict}: fitness ${figure(fitness)}, ${count(generation, "generation")}, ${count(evaluations, "evaluation")}`;
}
