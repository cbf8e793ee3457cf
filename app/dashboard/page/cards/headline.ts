import { describePopulation } from "../../../../sinks/log/layout.ts";
import type { Status } from "../../source.ts";
import { changeDetector, type Elements, html } from "../dom.ts";
import { bestOf, type Picked, type Renderer, runLabel, shown, type ViewState } from "../view-state.ts";

/** A run that goes by the clock is given this many generations. */
const OPEN_ENDED = 1e9;
const ENDINGS = { solved: "Solved", finished: "Finished", stopped: "Stopped", aborted: "Stopped" };

export function showState({ byId, say }: Elements, view: ViewState | undefined, status: Status | undefined): void {
  const [text, tone] = stateOf(view, status);
  say("state", text);
  byId("state").dataset.tone = tone;
  if (!view) say("subtitle", `Waiting for a run${status?.source ? ` from ${status.source}` : ""}…`);
}

function stateOf(view: ViewState | undefined, status: Status | undefined): [text: string, tone: string] {
  const result = view?.run.latest("result");
  if (result?.stoppedBy) return [`Stopped by ${result.stoppedBy}`, "calm"];
  if (result) return [ENDINGS[result.ending], result.ending === "solved" ? "good" : "calm"];
  if (view?.run.latest("failure")) return ["Broken off", "bad"];
  if (!status) return ["Disconnected", "bad"];
  if (!view) return ["Waiting", "calm"];
  return status.paused ? ["Paused", "calm"] : ["Running", "busy"];
}

/** The title, the choice of run, the notices and the leading figures. */
export function headlineRenderer({ byId, say }: Elements, choose: (picked: Picked) => void): Renderer {
  const runs = byId<HTMLSelectElement>("run");
  const [runsChanged, noticesChanged] = [changeDetector(), changeDetector()];
  runs.addEventListener("change", () =>
    choose({ run: runs.value === "" ? undefined : Number(runs.value), generation: undefined }),
  );

  return (view) => {
    const { history, run, generation } = view;
    const { settings, seed, resumedAt } = run.start;
    const [figures] = run.generations.at(generation);
    const [best] = run.bests.at(generation);
    const [result, failure] = [run.latest("result"), run.latest("failure")];
    say("title", settings.problem.name);
    const resumed = resumedAt === undefined ? "" : `, resumed after generation ${shown(resumedAt)}`;
    say("subtitle", `${describePopulation(settings)}, seed ${seed}${resumed}`);
    say("generation", shown(figures?.generation));
    say("generations", settings.generations < OPEN_ENDED ? `of ${shown(settings.generations)}` : "");
    say("best", shown(bestOf(view)?.fitness));
    say("best-since", best ? `since generation ${shown(best.generation)}` : "");
    say("evaluations", shown(figures?.evaluations));
    say("seconds", result?.generation === generation ? `in ${result.seconds.toFixed(2)} s` : "");

    if (noticesChanged(run.notices.at(-1), failure)) {
      const notices = run.notices.slice(-3).map(({ event }) => event.message);
      if (failure) notices.push(`Broken off: ${failure.message}`);
      byId("notices").replaceChildren(...notices.map((notice) => html("li", {}, notice)));
    }
    if (runsChanged(...history.runs.values())) {
      const chosen = history.runs.has(Number(runs.value)) ? runs.value : "";
      const options = Array.from(history.runs, ([value, other]) => html("option", { value }, runLabel(other)));
      runs.replaceChildren(html("option", { value: "" }, "the latest"), ...options);
      runs.value = chosen;
      byId("run-choice").hidden = options.length < 2;
    }
  };
}
