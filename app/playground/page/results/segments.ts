import { html } from "../../../dashboard/page/dom.ts";

/** A row of buttons of which one is pressed, at first the first. */
export function segments(labels: readonly string[], chosen: (index: number) => void): HTMLElement {
  const buttons = labels.map((label, index) =>
    html("button", { type: "button", "aria-pressed": String(index === 0) }, label),
  );
  for (const [index, button] of buttons.entries()) {
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      chosen(index);
    });
  }
  return html("div", { class: "segments" }, ...buttons);
}
