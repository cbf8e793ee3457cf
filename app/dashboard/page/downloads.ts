import { html, type KeyEntry } from "./dom.ts";
import { readTheme } from "./theme.ts";

const KEEP_URL_MS = 60_000;

export function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  html("a", { href, download: `skerry-${name.replace(/[^\w.-]+/g, "_")}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

/** A button that saves a card's canvas as a PNG, with the card's title, note and key. */
export function pictureButton(card: HTMLElement, name: string, key: () => readonly KeyEntry[]): HTMLElement {
  const button = html("button", { type: "button", class: "quiet", "aria-label": `Download ${name} as a picture` }, "↓");
  button.addEventListener("click", () => captioned(card, key()).toBlob((png) => png && save(`${name}.png`, png)));
  return button;
}

function captioned(card: HTMLElement, key: readonly KeyEntry[]): HTMLCanvasElement {
  const theme = readTheme();
  const picture = card.querySelector("canvas") as HTMLCanvasElement;
  const [title, note] = ["h2, h3", ".note"].map((selector) => card.querySelector(selector)?.textContent ?? "");
  const { clientWidth: width, clientHeight: height } = picture;
  const line = 1.5 * theme.fontSize;
  // A line for each sentence, so that one about sampling can be read.
  const notes = note.split(/(?<=\.) /);
  const top = (1 + notes.length) * line;
  const sheet = html("canvas", {
    width: Math.round(devicePixelRatio * (width + 2 * line)),
    height: Math.round(devicePixelRatio * (top + height + (2 + key.length) * line)),
  });
  const context = sheet.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = theme.card;
  context.fillRect(0, 0, sheet.width, sheet.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(line, line);
  context.drawImage(picture, 0, top, width, height);
  context.fillStyle = theme.ink;
  context.font = `bold ${theme.font}`;
  context.fillText(title, 0, line / 2, width);
  context.font = theme.font;
  for (const [row, text] of notes.entries()) context.fillText(text, 0, (1.5 + row) * line, width);
  for (const [row, { label, color }] of key.entries()) {
    const baseline = top + height + (0.8 + row) * line;
    context.fillStyle = color;
    context.fillRect(0, baseline - line / 2, line / 2, line / 2);
    context.fillStyle = theme.ink;
    context.fillText(label, line, baseline, width - line);
  }
  return sheet;
}
