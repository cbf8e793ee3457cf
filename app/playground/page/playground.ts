import "../settings/no-eval.ts";
import { html, svg } from "../../dashboard/page/dom.ts";
import { switchTheme } from "../../dashboard/page/theme.ts";
import { EXAMPLES, type Example } from "./examples.ts";
import { createFitView } from "./fit-view.ts";
import { createRunView } from "./run-view.ts";

/** Browsers refuse a page that rewrites its address many times a second. */
const WRITE_AFTER_MS = 350;

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const runTab = byId("run-tab") as HTMLAnchorElement;
let writing: number | undefined;

function remember(fragment: string): void {
  runTab.hash = fragment;
  clearTimeout(writing);
  writing = window.setTimeout(() => history.replaceState(null, "", `#${fragment}`), WRITE_AFTER_MS);
}

function follow(): void {
  const fragment = location.hash.slice(1);
  const shown = fragment === "fit" ? "fit" : "run";
  clearTimeout(writing);
  for (const view of ["run", "fit"]) {
    byId(`${view}-view`).hidden = view !== shown;
    byId(`${view}-tab`).setAttribute("aria-current", view === shown ? "page" : "false");
  }
  if (shown === "run") runs.open(fragment);
  runTab.hash = runs.fragment();
}

function cardOf({ title, text, fragment, sketch }: Example): HTMLElement {
  const paths = sketch.map(([d, color, width]) => svg("path", { d, stroke: `var(--${color})`, "stroke-width": width }));
  const picture = svg("svg", { viewBox: "0 0 200 80", "aria-hidden": "true" }, ...paths);
  return html(
    "li",
    {},
    html("a", { class: "card", href: `#${fragment}` }, picture, html("h3", {}, title), html("p", {}, text)),
  );
}

byId("examples").append(...EXAMPLES.map(cardOf));
const runs = createRunView(byId, remember);
const fits = createFitView(byId);
byId("unserved").remove();
byId("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", follow);
// A file that is dropped anywhere is taken, as the browser would otherwise leave the page for it.
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  location.hash = "fit";
  fits.take(file);
});
follow();
