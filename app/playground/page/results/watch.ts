import { html } from "../../../dashboard/page/dom.ts";
import { mountDashboard } from "../../../dashboard/page/mount.ts";
import type { Source } from "../../../dashboard/source.ts";
import type { Started } from "../engine.ts";

/** What the page's code does not do, by the control that did it. */
const CAVEATS: Readonly<Record<string, string>> = {
  command: "You steered this run by hand, which the code does not.",
  stop: "You stopped this run, and the code lets it go on.",
};

/** The same source, but `note` says so once the code that is shown no longer repeats its run. */
export function withCaveats({ source, reply }: Started<unknown>, note: HTMLElement): Source {
  const caveats = new Set<string>();
  let hasEnded = false;
  void reply.then(() => (hasEnded = true));
  return {
    listen: source.listen,
    async send(control) {
      const caveat = !hasEnded && CAVEATS[control.type];
      await source.send(control);
      if (caveat) note.textContent = [...caveats.add(caveat)].join(" ");
    },
  };
}

export function dashboardOn(source: Source): { element: HTMLElement; unmount(): void } {
  const element = html("div", { class: "dashboard" });
  return { element, unmount: mountDashboard(element, source) };
}

/** Where the results lie below the form, as on a phone, they would otherwise start unseen. */
export function reveal(results: HTMLElement): void {
  if (results.offsetLeft < innerWidth / 8 || scrollY > results.offsetTop) results.scrollIntoView();
}
