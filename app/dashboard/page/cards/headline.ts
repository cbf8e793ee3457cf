import { describePopulation } from "../../../../sinks/log/layout.ts";
import { changeDetector, html, showOptions } from "../dom.ts";
import { isFit, runLabel, runName, settingsOf, setupsOf } from "../state/runs.ts";
import { type Page, type Renderer, shown, type ViewState } from "../state/view.ts";
import { fitInView, rSquared } from "./formula.ts";

/** A run that goes by the clock is given this many generations. */
const OPEN_ENDED = 1e9;
const MOST_NOTICES = 3;

/** The title, the choice of run, the notices, the leading figures and the settings. */
export function headlineRenderer({ byId, say, choose }: Page): Renderer {
  const menu = byId<HTMLSelectElement>("run");
  const [runsChanged, runChanged, noticesChanged] = [changeDetector(), changeDetector(), changeDetector()];
  let options: [string, string][] = [];
  menu.addEventListener("change", () =>
    choose({ run: menu.value === "" ? undefined : Number(menu.value), generation: undefined }),
  );

  return (view) => {
    const { history, run, generation, picked } = view;
    const { settings, seed, resumedAt, origin } = run.start;
    const [figures] = run.generations.at(generation);
    const [result, failure] = [run.latest("result"), run.latest("failure")];
    const name = origin || history.runs.size > 1 ? `${runName(run)}: ` : "";
    const resumed = resumedAt === undefined ? "" : `, resumed after generation ${shown(resumedAt)}`;
    say("title", settings.problem.name);
    say("subtitle", `${name}${describePopulation(settings)}, seed ${seed}${resumed}`);
    say("generation", shown(figures?.generation));
    say("generations", settings.generations < OPEN_ENDED ? `of ${shown(settings.generations)}` : "");
    const [title, best, remark] = bestOf(view);
    say("best-title", title);
    say("best", best);
    say("best-since", remark);
    say("evaluations", shown(figures?.evaluations));
    say("seconds", result?.generation === generation ? `in ${result.seconds.toFixed(2)} s` : "");

    if (noticesChanged(run.notices.at(-1), failure)) {
      const notices = run.notices.slice(-MOST_NOTICES).map(({ event }) => event.message);
      if (run.notices.length > MOST_NOTICES) notices.unshift("Earlier notices are left out.");
      if (failure) notices.push(`Broken off: ${failure.message}`);
      byId("notices").replaceChildren(...notices.map((notice) => html("li", {}, notice)));
    }
    if (runChanged(run)) {
      const set = [...settingsOf(run)].filter(([, value]) => value !== "");
      byId("settings").replaceChildren(
        ...set.map(([path, value]) => html("li", {}, `${path} `, html("strong", {}, value))),
      );
    }
    if (runsChanged(...history.runs.values())) {
      const setups = setupsOf(history);
      options = Array.from(history.runs, ([number, other]) => [String(number), runLabel(other, setups)]);
    }
    showOptions(menu, [["", "the latest"], ...options], picked.run === run.start.run ? String(picked.run) : "");
    byId("run-choice").hidden = options.length < 2;
  };
}

function bestOf(view: ViewState): [title: string, figure: string, remark: string] {
  const { run, generation } = view;
  const { training, validation } = fitInView(view)?.choice ?? {};
  if (training)
    return ["The formula's R²", rSquared((validation ?? training).r2), validation ? "held out" : "training"];
  const best = run.bestAt(generation);
  const since = best?.generation ?? run.generations.at(generation)[0]?.improvedAt;
  const origin = !best ? "not kept; from" : best.isShrunk ? "shrunk from that of" : "since";
  const remark = since === undefined ? "" : `${origin} generation ${shown(since)}`;
  return [isFit(run) ? "The search's lowest error" : "Best so far", shown(best?.fitness), remark];
}
