import { html } from "../../../dashboard/page/dom.ts";
import { save } from "../../../dashboard/page/downloads.ts";

import { segments } from "./segments.ts";

export interface Snippet {
  readonly label: string;
  readonly text: string;
  /** The name under which it can be saved. */
  readonly file?: string;
}

const CONFIRM_MS = 1500;

/** A card that shows one of several texts, to be copied or saved. */
export function createCodeCard(title: string, snippets: readonly Snippet[]) {
  const code = html("pre", { tabindex: 0, role: "region", "aria-label": title });
  const copy = html("button", { type: "button", class: "quiet", "aria-live": "polite" }, "Copy");
  const download = html("button", { type: "button", class: "quiet" }, "Save");
  const tabs = segments(
    snippets.map(({ label }) => label),
    (index) => {
      chosen = index;
      show();
    },
  );
  const note = html("p", { class: "hint" });
  const header = html("header", {}, html("h2", {}, title), tabs, html("div", {}, download, copy));
  let current = snippets;
  let chosen = 0;

  function show(changed = current): void {
    current = changed;
    // A line would otherwise break at the dashes of a flag.
    const pieces = current[chosen].text.trimEnd().split(/(--[a-z-]+)/);
    code.replaceChildren(...pieces.map((piece, index) => (index % 2 ? html("span", {}, piece) : piece)));
    download.hidden = !current[chosen].file;
  }

  download.addEventListener("click", () => save(String(current[chosen].file), new Blob([current[chosen].text])));
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(current[chosen].text);
      copy.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
    setTimeout(() => (copy.textContent = "Copy"), CONFIRM_MS);
  });
  show();
  return { element: html("section", { class: "card code" }, header, code, note), note, show };
}
