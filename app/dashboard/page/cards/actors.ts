import { count } from "../../../../core/numbers.ts";
import { demeCount } from "../../../../sinks/log/layout.ts";
import { changeDetector, html } from "../dom.ts";
import { sentences } from "../state/sampling.ts";
import { LACKS_DETAILS, type Page, type Renderer, shown } from "../state/view.ts";

const MOST_SHOWN = 256;
const TONES: Readonly<Record<string, string>> = {
  seeding: "busy",
  restoring: "busy",
  evaluating: "busy",
  exchanging: "busy",
  breeding: "busy",
  done: "good",
  failed: "bad",
};

/** A state belongs to a moment and not to a generation, so only the present has states. */
export function actorsRenderer({ byId, say }: Page): Renderer {
  const changed = changeDetector();
  return ({ run, generation, isLatest, isLive }) => {
    const placement = run.placementAt(isLatest ? undefined : generation);
    const sample = isLatest && isLive ? run.latest("actors") : undefined;
    const isDone = isLatest && run.latest("result") !== undefined;
    if (!changed(run, placement, sample, isDone, generation)) return;
    const actors = placement?.actors ?? [];
    const hosts = new Set(actors.map(({ host }) => host));
    const when = sample ? "now. They may be ahead of the generation shown" : `in generation ${shown(generation)}`;
    const summary = sentences(
      `${count(actors.length, "actor")} in ${count(hosts.size, "place")} ${when}.`,
      actors.length > MOST_SHOWN && `The first ${MOST_SHOWN} are shown.`,
      isLatest && isLive && !run.start.details && `This log holds no states. ${LACKS_DETAILS}`,
    );
    say("actors-note", placement ? summary : "It is not known where they are.");
    const hasDemes = demeCount(run.start.settings) > 1;
    const demes = run.demes.at(generation);
    byId("actors").replaceChildren(
      ...actors.slice(0, MOST_SHOWN).map(({ name, deme, size, host }, actor) => {
        const now = sample?.actors[actor];
        const state = isDone ? "done" : now?.state;
        const facts = [host, count(size, "individual")];
        if (now) facts.push(`generation ${shown(now.generation)}`);
        else if (hasDemes) facts.push(`its deme's best ${shown(demes[deme]?.best)}`);
        return html(
          "li",
          {},
          html("strong", {}, name),
          state ? html("span", { class: "pill", "data-tone": TONES[state] ?? "calm" }, state) : "",
          html("span", { class: "note" }, facts.join(" · ")),
        );
      }),
    );
  };
}
