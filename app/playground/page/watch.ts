import { html } from "../../dashboard/page/dom.ts";
import { mountDashboard } from "../../dashboard/page/mount.ts";
import type { Source } from "../../dashboard/source.ts";
import type { Started } from "./engine.ts";

export interface Watched {
  readonly element: HTMLElement;
  end(): void;
}

/** What the page's code does not do, by the control that did it. */
const CAVEATS: Readonly<Record<string, string>> = {
  command: "You steered this run by hand, which the code does not.",
  stop: "You stopped this run, and the code lets it go on.",
};

/** Mounts the dashboard on a job. The element `caveat` says so when the code that is shown no longer repeats it. */
export function watch(job: Started<unknown>, caveat: HTMLElement): Watched {
  const element = html("div", { class: "dashboard" });
  const caveats = new Set<string>();
  const source: Source = {
    listen: job.source.listen,
    async send(control) {
      await job.source.send(control);
      if (CAVEATS[control.type]) caveat.textContent = [...caveats.add(CAVEATS[control.type])].join(" ");
    },
  };
  const unmount = mountDashboard(element, source);
  return {
    element,
    end() {
      unmount();
      job.end();
    },
  };
}

/** Where the results lie below the form, as on a phone, they would otherwise start unseen. */
export function reveal(results: HTMLElement): void {
  if (results.offsetLeft < innerWidth / 8 || scrollY > results.offsetTop) results.scrollIntoView();
}
