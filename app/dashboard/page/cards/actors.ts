import { count } from "../../../../core/numbers.ts";
import { changeDetector, type Elements, html } from "../dom.ts";
import { LACKS_DETAILS, type Renderer, shown } from "../view-state.ts";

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

export function actorsRenderer({ byId, say }: Elements): Renderer {
  const changed = changeDetector();
  return ({ run }) => {
    const [placement, sample, result] = [run.latest("placement"), run.latest("actors"), run.latest("result")];
    if (!changed(run, placement, sample, run.ended)) return;
    const actors = placement?.actors ?? [];
    const hosts = new Set(actors.map(({ host }) => host));
    const some = actors.length > MOST_SHOWN ? ` The first ${MOST_SHOWN} are shown.` : "";
    const lack = run.start.details || run.ended ? "" : ` This log holds no states. ${LACKS_DETAILS}`;
    const summary = `${count(actors.length, "actor")} in ${count(hosts.size, "place")}, as last seen.${some}${lack}`;
    say("actors-note", placement ? summary : "They have not been placed yet.");
    byId("actors").replaceChildren(
      ...actors.slice(0, MOST_SHOWN).map(({ name, size, host }, actor) => {
        const { state, generation } = result
          ? { state: "done", generation: result.generation }
          : (sample?.actors[actor] ?? { state: "unknown", generation: undefined });
        return html(
          "li",
          {},
          html("strong", {}, name),
          html("span", { class: "pill", "data-tone": TONES[state] ?? "calm" }, state),
          html("span", { class: "note" }, `${host} · ${count(size, "individual")} · generation ${shown(generation)}`),
        );
      }),
    );
  };
}
