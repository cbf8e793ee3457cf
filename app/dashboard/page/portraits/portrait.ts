import type { CasesPortrait, PathPortrait, Portrait } from "../../../../core/portrait.ts";
import { fitInView } from "../cards/formula.ts";
import { changeDetector, freshCanvas, showKey } from "../dom.ts";
import { pictureButton } from "../downloads.ts";
import { LACKS_DETAILS, type Page, type Renderer, shown } from "../state/view.ts";
import { translucent } from "../theme.ts";
import { drawCurve } from "./curve.ts";
import type { Drawn, Surface } from "./surface.ts";

export function portraitRenderer({ byId, say }: Page): Renderer {
  const [card, canvas] = [byId("portrait-card"), byId<HTMLCanvasElement>("portrait")];
  const changed = changeDetector();
  let drawn: Drawn = { key: [] };
  card.firstElementChild?.append(pictureButton(card, "portrait", () => drawn.key));
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    canvas.title = drawn.describe?.(offsetX, offsetY) ?? "";
  });

  return (view) => {
    const { run, generation, theme } = view;
    const [best, nearest, fit] = [run.bestAt(generation), run.portraits.upTo(generation), fitInView(view)];
    // That of a result's own program has the last generation.
    const isOwn = nearest?.generation === best?.generation || nearest?.generation === generation;
    const portrait = fit?.portrait ?? (isOwn ? nearest?.portrait : undefined);
    // The problem has none to give.
    card.hidden = !fit && run.start.details === true && run.portraits.size === 0;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (card.hidden || !changed(run, portrait, run.portraits.size === 0, theme, width, height)) return;
    const surface = { context: freshCanvas(canvas), width, height, theme };
    drawn = portrait ? draw(surface, portrait) : { key: [] };
    showKey(byId("portrait-key"), drawn.key);
    say("portrait-title", fit ? "What the formula does" : "What the best does");
    const lack =
      run.portraits.size > 0
        ? "Sampled: there is no portrait of this generation's best."
        : `This log holds no portraits. ${LACKS_DETAILS}`;
    say("portrait-note", portrait?.caption ?? lack);
  };
}

function draw(surface: Surface, portrait: Portrait): Drawn {
  if (portrait.kind === "path") return drawPath(surface, portrait);
  return portrait.kind === "curve" ? drawCurve(surface, portrait) : drawCases(surface, portrait);
}

/** Centres a board of square cells, and makes a cell the context's unit. Gives the cell at a point of the canvas. */
function layBoard(
  { context, width, height }: Surface,
  columns: number,
  rows: number,
): (x: number, y: number) => number {
  const side = Math.min(width / columns, height / rows);
  const [left, top] = [(width - side * columns) / 2, (height - side * rows) / 2];
  context.transform(side, 0, 0, side, left, top);
  return (x, y) => {
    const [column, row] = [Math.floor((x - left) / side), Math.floor((y - top) / side)];
    return column >= 0 && column < columns ? row * columns + column : -1;
  };
}

function drawPath(surface: Surface, { width, height, path, found, missed }: PathPortrait): Drawn {
  const { context, theme } = surface;
  const placeOf = (cell: number): [number, number] => [(cell % width) + 0.5, Math.floor(cell / width) + 0.5];
  layBoard(surface, width, height);
  context.fillStyle = theme.well;
  context.fillRect(0, 0, width, height);
  context.rect(0, 0, width, height);
  context.clip();

  context.beginPath();
  for (let step = 1; step < path.length; step++) {
    const [[x0, y0], [x1, y1]] = [placeOf(path[step - 1]), placeOf(path[step])];
    // A step across the torus's edge leaves on one side and comes in on the other.
    const [dx, dy] = [
      x1 - x0 - width * Math.round((x1 - x0) / width),
      y1 - y0 - height * Math.round((y1 - y0) / height),
    ];
    context.moveTo(x0, y0);
    context.lineTo(x0 + dx, y0 + dy);
    context.moveTo(x1 - dx, y1 - dy);
    context.lineTo(x1, y1);
  }
  Object.assign(context, { strokeStyle: translucent(theme.accent, 0.55), lineWidth: 0.22, lineCap: "round" }).stroke();

  const dots = (cells: readonly number[], color: string, radius: number): void => {
    context.beginPath();
    for (const [x, y] of cells.map(placeOf)) context.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius);
    Object.assign(context, { fillStyle: color }).fill();
  };
  dots(found, theme.accent, 0.36);
  context.fillStyle = theme.bad;
  for (const [x, y] of missed.map(placeOf)) context.fillRect(x - 0.38, y - 0.38, 0.76, 0.76);
  dots(path.slice(-1), theme.ink, 0.55);
  return {
    key: [
      { label: "path", color: translucent(theme.accent, 0.55) },
      { label: "found", color: theme.accent, shape: "dot" },
      { label: "missed", color: theme.bad, shape: "square" },
      { label: "end", color: theme.ink, shape: "dot" },
    ],
  };
}

function drawCases(surface: Surface, { errors, casesPerSquare, inputs }: CasesPortrait): Drawn {
  const { context, theme, width, height } = surface;
  // A power of two lines up the rows of a truth table.
  const columns = 2 ** Math.max(0, Math.round(Math.log2((errors.length * width) / (height || 1)) / 2));
  const rows = Math.ceil(errors.length / columns);
  const squareAt = layBoard(surface, columns, rows);
  const solved = translucent(theme.accent, 0.25);
  const bitsOf = (square: number): string => square.toString(2).padStart(inputs?.length ?? 0, "0");
  const side = Math.min(width / columns, height / rows);
  const labelled = inputs && casesPerSquare === 1 && side > 0.62 * theme.fontSize * inputs.length;
  Object.assign(context, { font: theme.font, textAlign: "center", textBaseline: "middle" });
  for (const [square, error] of errors.entries()) {
    const [x, y] = [square % columns, Math.floor(square / columns)];
    context.fillStyle = error > 0 ? translucent(theme.bad, 0.4 + 0.6 * error) : solved;
    context.fillRect(x + 0.04, y + 0.04, 0.92, 0.92);
    if (!labelled) continue;
    context.save();
    context.transform(1 / side, 0, 0, 1 / side, x + 0.5, y + 0.5);
    context.fillStyle = error > 0 ? theme.card : theme.ink;
    context.fillText(bitsOf(square), 0, 0);
    context.restore();
  }
  const each = casesPerSquare > 1 ? `, of ${shown(casesPerSquare)} cases a square` : "";
  return {
    key: [
      { label: "right", color: solved, shape: "square" },
      { label: `wrong${each}`, color: theme.bad, shape: "square" },
    ],
    describe(x, y) {
      const square = squareAt(x, y);
      if (!(square in errors)) return "";
      if (casesPerSquare > 1) return `from case ${square * casesPerSquare}`;
      return inputs?.map((input, bit) => `${input} = ${bitsOf(square)[bit]}`).join(", ") ?? `case ${square}`;
    },
  };
}
