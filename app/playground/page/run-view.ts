import { drawSeed, type Plan } from "../../../actors/experiment/plan.ts";
import { html, setText } from "../../dashboard/page/dom.ts";
import type { Settings } from "../settings/field.ts";
import { fragmentOf, sidesOf, type Trial, trialIn } from "../settings/link.ts";
import { RUN_FIELDS, RUN_SECTIONS } from "../settings/run-fields.ts";
import { changeToPresetModel, check, usualValues } from "../settings/run-settings.ts";
import { createForm, focusRefused, sentence } from "./form/form.ts";
import { createTopologyEditor } from "./form/topology-editor.ts";
import { differences, SIDE_NAMES, showRuns } from "./results/run-results.ts";
import { reveal } from "./results/watch.ts";

/** A short run would be over before it could be watched. The dashboard's menu lifts the limit. */
const WATCHED = { generations: 300, pace: 30 };
/** A link to a larger population waits for Run, as it may be more than a phone can hold. */
const MOST_UNASKED = 20_000;

/** The form for `evolve`, and its results. `remember` is given each new fragment for the address. */
export function createRunView(byId: (id: string) => HTMLElement, remember: (fragment: string) => void) {
  const form = createForm("run", RUN_SECTIONS, change);
  const topology = createTopologyEditor(change);
  const dice = html(
    "button",
    { type: "button", class: "dice", title: "Draw a new seed", "aria-label": "Draw a new seed" },
    "↻",
  );
  const welcome = byId("welcome");
  let trial: Trial = { a: { problem: "ant" } };
  let side = 0;
  /** Of the last settings that were accepted. */
  let lastPlan: Plan | undefined;
  let ran: string | undefined;
  let endRuns = (): void => {};

  const edited = (): Settings => (side === 0 ? trial.a : { ...trial.a, ...trial.b });

  function change(typed: Settings): void {
    const isOfPresetModel = RUN_FIELDS.some(({ name, applies }) => typed[name] && applies?.(edited()) === false);
    const changes = isOfPresetModel && lastPlan ? changeToPresetModel(lastPlan, typed) : typed;
    const { a, b } = trial;
    const differing = Object.entries({ ...b, ...changes }).filter(([name, value]) => value !== (a[name] ?? ""));
    update(side === 0 ? { a: { ...a, ...changes }, b } : { a, b: Object.fromEntries(differing) });
  }

  function update(changed: Trial, shown = side): void {
    [trial, side] = [changed, shown];
    setText(byId("link-note"), "");
    remember(fragmentOf(trial));
    show();
  }

  function show(): void {
    const sides = sidesOf(trial);
    const { plan, refusal } = check(sides[side]);
    lastPlan = plan ?? lastPlan;
    const usual = lastPlan ? usualValues(lastPlan) : {};
    form.show({ settings: edited(), usual, refusal, marked: differences(sides) });
    // Without a seed, random links would otherwise jump with each key.
    topology.show(plan && { ...plan, seed: sides[side].seed ? plan.seed : 0 });
    byId("sides").hidden = !trial.b;
    for (const index of SIDE_NAMES.keys()) byId(`side-${index}`).setAttribute("aria-pressed", String(index === side));
    setText(byId("compare"), trial.b ? "Remove B" : "Compare");
    setText(byId("start"), trial.b ? "Run both" : "Run");
    setText(byId("run-error"), refusal && !refusal.field ? sentence(refusal.message) : "");
    setText(
      byId("run-note"),
      ran !== undefined && ran !== fragmentOf(trial) ? "The results are those of earlier settings." : "",
    );
  }

  function start(mostIndividuals = Number.POSITIVE_INFINITY): void {
    const checked = sidesOf(trial).map(check);
    const plans = checked.flatMap(({ plan }) => plan ?? []);
    if (plans.length < checked.length) {
      side = checked.findIndex(({ refusal }) => refusal);
      show();
      focusRefused(byId("run-form"));
      return;
    }
    if (plans.some(({ population }) => population > mostIndividuals)) return;
    // The link and the code need a seed to repeat the run.
    const { seed, ...unseeded } = trial.b ?? {};
    const a = { ...trial.a, seed: trial.a.seed?.trim() || String(drawSeed()) };
    trial = { a, b: seed?.trim() ? trial.b : trial.b && unseeded };
    ran = fragmentOf(trial);
    update(trial);
    endRuns();
    const isShort = plans.every(({ generations }) => generations <= WATCHED.generations);
    endRuns = showRuns(byId("run-results"), trial, isShort ? WATCHED.pace : undefined);
    reveal(byId("run-results"));
  }

  byId("run-fields").append(...form.sections);
  form.rowOf("topology").after(topology.element);
  form.rowOf("seed").append(dice);
  dice.addEventListener("click", () => change({ seed: String(drawSeed()) }));
  for (const index of SIDE_NAMES.keys()) byId(`side-${index}`).addEventListener("click", () => update(trial, index));
  byId("compare").addEventListener("click", () => update({ a: trial.a, b: trial.b ? undefined : {} }, trial.b ? 0 : 1));
  byId("run-form").addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
  show();

  return {
    fragment: (): string => fragmentOf(trial),
    /** Takes the settings of a link, and runs them if they are whole. */
    open(fragment: string): void {
      if (fragment === fragmentOf(trial)) return;
      const { trial: linked, unused } = trialIn(fragment);
      [trial, side, ran] = [linked, 0, undefined];
      endRuns();
      endRuns = () => {};
      byId("run-results").replaceChildren(welcome);
      const names = unused.slice(0, 5).map((key) => JSON.stringify(key.slice(0, 40)));
      setText(
        byId("link-note"),
        unused.length > 0 ? `This link was not run, as it sets what would have no effect: ${names.join(", ")}.` : "",
      );
      show();
      if (unused.length === 0 && trial.a.seed) start(MOST_UNASKED);
    },
  };
}
