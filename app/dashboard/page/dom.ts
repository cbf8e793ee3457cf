// Whatever comes from a log reaches the page as text nodes and attributes only, never as markup.

type Attributes = Readonly<Record<string, string | number>>;

export function byId<Found extends Element = HTMLElement>(id: string): Found {
  return document.querySelector(`#${id}`) as Found;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: (Node | string)[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Leaves equal text alone, so that a selection in it survives and a screen reader does not repeat it. */
export function say(element: Element | string, text: string): void {
  const target = typeof element === "string" ? byId(element) : element;
  if (target.textContent !== text) target.textContent = text;
}

/** Gives a test of whether any of its arguments differs from the last time. */
export function changeDetector(): (...inputs: unknown[]) => boolean {
  let last: unknown[] | undefined;
  return (...inputs) => {
    const changed = last?.length !== inputs.length || inputs.some((input, index) => input !== last?.[index]);
    last = inputs;
    return changed;
  };
}

export interface KeyEntry {
  readonly label: string;
  readonly color: string;
  readonly shape?: "square" | "dot" | "tick";
}

export function showKey(list: HTMLElement, entries: readonly KeyEntry[]): void {
  list.replaceChildren(
    ...entries.map(({ label, color, shape = "line" }) => {
      const swatch = html("span", { class: "swatch", "data-shape": shape });
      swatch.style.background = color;
      return html("li", {}, swatch, label);
    }),
  );
}

/** Clears a canvas, and makes it sharp at its size on the screen. Its units are then CSS pixels. */
export function freshCanvas(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

function filled<Made extends Element>(element: Made, attributes: Attributes, children: (Node | string)[]): Made {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}
