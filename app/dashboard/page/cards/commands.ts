import { clipped, count } from "../../../../core/numbers.ts";
import type { Logged } from "../../../../sinks/log/log-event.ts";
import { changeDetector, html } from "../dom.ts";
import { leaves } from "../state/runs.ts";
import { sampledCommands, sentences } from "../state/sampling.ts";
import { type Page, type Renderer, shown } from "../state/view.ts";

const MOST_LISTED = 50;
const LONGEST_DETAIL = 200;

/** The commands that had taken effect by the generation shown, the latest first. */
export function commandsRenderer({ byId, say }: Page): Renderer {
  const changed = changeDetector();
  return ({ run, generation }) => {
    byId("commands-card").hidden = run.commands.size === 0;
    if (!changed(run, run.commands.upTo(generation)?.items.at(-1))) return;
    const entries = run.commands.entries.filter((entry) => entry.generation <= generation);
    const all = entries.flatMap(({ items }) => items.map(({ event }) => event));
    const some = all.length > MOST_LISTED && `The latest ${MOST_LISTED} are listed.`;
    say("commands-note", sentences(`${count(all.length, "command")} so far.`, some, sampledCommands(run)));
    byId("commands").replaceChildren(...all.slice(-MOST_LISTED).reverse().map(itemOf));
  };
}

function itemOf({ generation, command, source }: Logged<"command">): HTMLElement {
  const { type, deme, ...rest } = command;
  const details = Object.entries(rest)
    .flatMap(([name, value]) => leaves(name, value))
    .map(([path, value]) => `${path.replace(/options\.|\.\$part/g, "")} ${value}`)
    .join(", ");
  const facts = [`generation ${shown(generation)}`, `by ${source}`, clipped(details, LONGEST_DETAIL)];
  return html(
    "li",
    {},
    html("strong", {}, deme === undefined ? type : `${type} deme ${deme}`),
    html("span", { class: "note" }, facts.filter(Boolean).join(" · ")),
  );
}
