// Whatever comes from a log reaches the page as text nodes and attributes only, never as markup.

type Attributes = Readonly<Record<string, string | number>>;

/** The elements of one mounted dashboard, by their ids in markup.ts. */
export interface Elements {
  byId<Found extends Element = HTMLElement>(id: string): Found;
  say(id: string, text: string): void;
}

export function elementsOf(root: ShadowRoot): Elements {
  const byId = <Found extends Element>(id: string): Found => root.querySelector(`#${id}`) as Found;
  return { byId, say: (id, text) => setText(byId(id), text) };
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
export function setText(target: Element, text: string): void {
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
  readonly shape?: "square" | "dot" | "tick" | "triangle";
}

export function swatchOf({ color, shape }: KeyEntry): HTMLElement {
  const swatch = html("span", { class: "swatch", "data-shape": shape ?? "line" });
  swatch.style.background = color;
  return swatch;
}

export function showKey(list: HTMLElement, entries: readonly KeyEntry[]): void {
  list.replaceChildren(...entries.map((entry) => html("li", {}, swatchOf(entry), entry.label)));
}

/** Leaves equal options alone, so that a menu which is open stays so. */
export function showOptions(menu: HTMLSelectElement, options: readonly (readonly string[])[], chosen: string): void {
  const present = Array.from(menu.options, ({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(present) !== JSON.stringify(options)) {
    menu.replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
  }
  if (menu.value !== chosen) menu.value = chosen;
}

/** The mark of a command, hanging from a point. */
export function drawTriangle(context: CanvasRenderingContext2D, x: number, y: number, size: number): void {
  const path = new Path2D(`M${x - size / 2} ${y}h${size}L${x} ${y + size}z`);
  context.fill(path);
  context.stroke(path);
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
