import { count, figure } from "../../../core/numbers.ts";
import { html } from "../../dashboard/page/dom.ts";
import type { Answers } from "../engine/jobs.ts";
import type { Settings } from "../settings/field.ts";
import { fragmentOf, sidesOf, type Trial } from "../settings/link.ts";
import { RUN_FIELDS } from "../settings/run-fields.ts";
import { experimentOf, runCommandLine } from "../settings/run-settings.ts";
import { typeScriptOf } from "../settings/typescript.ts";
import { createCodeCard } from "./code-card.ts";
import { startJob } from "./engine.ts";
import { sentence } from "./form.ts";
import { watch } from "./watch.ts";

export const SIDE_NAMES = ["A", "B"];

export function differences([a, b = a]: readonly Settings[]): string[] {
  return RUN_FIELDS.filter(({ name }) => a[name] !== b[name]).map(({ name }) => name);
}

/** Runs a trial's experiments side by side in an element, until the function returned is called. */
export function showRuns(results: HTMLElement, trial: Trial, pace: number | undefined): () => void {
  const sides = sidesOf(trial);
  const link = new URL(`#${fragmentOf(trial)}`, location.href).href;
  const differing = RUN_FIELDS.filter(({ name }) => differences(sides).includes(name));
  const panes = sides.map((settings, side) => {
    const job = startJob({ type: "run", settings, pace });
    const code = createCodeCard("Repeat it", [
      { label: "Command", text: runCommandLine(settings) },
      { label: "TypeScript", text: typeScriptOf(experimentOf(settings)), file: "experiment.mts" },
      { label: "Link", text: link },
    ]);
    const own = differing.filter(({ applies }) => applies?.(settings) !== false);
    const summary = own.map(({ name, label }) => `${label}: ${settings[name] ?? "default"}`).join(" · ");
    const outcome = html("p", { class: "outcome", role: "status" }, "Running…");
    const badge = html("span", { class: "badge", "data-side": side }, SIDE_NAMES[side]);
    const heading = html(
      "header",
      { class: "card side" },
      badge,
      html("div", {}, html("h2", {}, summary || "The same settings"), outcome),
    );
    const error = html("p", { class: "error", role: "alert" });
    const watched = watch(job, code.note);
    void job.reply.then((reply) => {
      outcome.textContent = "answer" in reply ? outcomeOf(reply.answer) : "Failed.";
      if ("refusal" in reply) error.textContent = sentence(reply.refusal.message);
    });
    return { heading, watched, element: html("div", { class: "pane" }, code.element, error, watched.element) };
  });
  const caution =
    "One seed shows what can happen. To learn which setting is better, repeat both commands with --runs 30.";
  const verdict = [
    html("div", { class: "columns" }, ...panes.map(({ heading }) => heading)),
    html("p", { class: "hint" }, caution),
  ];
  results.replaceChildren(
    ...(trial.b ? verdict : []),
    html("div", { class: "columns" }, ...panes.map(({ element }) => element)),
  );
  return () => {
    for (const { watched } of panes) watched.end();
  };
}

function outcomeOf({ fitness, ending, solved, generation, evaluations }: Answers["run"]): string {
  const verdict = solved ? "Solved" : ending === "finished" ? "Not solved" : "Stopped";
  return `${verdict}: fitness ${figure(fitness)} after ${count(generation, "generation")} and ${count(evaluations, "evaluation")}.`;
}
