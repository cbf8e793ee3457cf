import { hasGrid } from "../../../../sinks/log/layout.ts";
import type { Logged } from "../../../../sinks/log/log-event.ts";
import { changeDetector, freshCanvas, type KeyEntry } from "../dom.ts";
import { pictureButton } from "../downloads.ts";
import { lackOf, sampledPictures, sentences } from "../state/sampling.ts";
import { atGeneration, type Page, type Picked, type Renderer, shown } from "../state/view.ts";
import { bitmapOf, coloring, PLASMA, showRamp, VIRIDIS } from "./ramp.ts";

const RAMPS = { fitness: VIRIDIS, genotype: PLASMA };
const GAP = 8;

type Grid = Logged<"grids">["grids"][number];

/** Where a grid lies on the canvas, and its cells in the layer. */
interface Tile extends Grid {
  readonly left: number;
  readonly top: number;
  readonly cell: number;
  readonly columns: number;
  readonly rows: number;
  readonly offset: number;
}

export function gridRenderer({ byId, say, choose }: Page): Renderer {
  const [card, canvas] = [byId("grid-card"), byId<HTMLCanvasElement>("heat-map")];
  const layerMenu = byId<HTMLSelectElement>("layer");
  const changed = changeDetector();
  let key: KeyEntry[] = [];
  let describe = (_x: number, _y: number): string => "";
  card.firstElementChild?.append(pictureButton(card, "grid", () => key));
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    canvas.title = describe(offsetX, offsetY);
  });

  let nearest: Picked = {};
  byId("grid-nearest").addEventListener("click", () => choose(nearest));
  layerMenu.addEventListener("change", () => choose({ layer: layerMenu.value }));

  return (view) => {
    const { run, generation, theme, picked } = view;
    const { settings } = run.start;
    const [picture] = run.grids.at(generation);
    const actors = run.placementAt(generation)?.actors ?? [];
    const name = picked.layer === "genotype" ? "genotype" : "fitness";
    const sampled = sampledPictures(run);
    card.hidden = !hasGrid(settings);
    const size = [canvas.clientWidth, canvas.clientHeight];
    if (card.hidden || !changed(run, generation, picture, name, sampled, theme, ...size)) return;
    const context = freshCanvas(canvas);
    const earlier = run.grids.entries.findLast(
      (at) => at.generation < generation && run.generations.entryAt(at.generation),
    );
    layerMenu.value = name;
    byId("grid-ramp").hidden = !picture;
    byId("grid-nearest").hidden = picture !== undefined || !earlier;
    if (!picture) {
      [key, describe] = [[], () => ""];
      nearest = atGeneration(view, earlier?.generation ?? 0);
      say("grid-nearest", `Go to generation ${shown(earlier?.generation)}`);
      say("grid-note", lackOf(view, "grids"));
      return;
    }

    const layer = picture[name];
    const { cells, colors, light, dark } = coloring(RAMPS[name], layer, name === "fitness" && settings.maximize);
    const tiles = arrange(picture.grids, canvas.clientWidth, canvas.clientHeight);
    const borders = actors.filter(({ first }) => first > 0);
    for (const tile of tiles) paint(context, tile, cells, colors);
    for (const tile of tiles)
      for (const { deme, first } of borders) if (deme === tile.deme) drawBorder(context, tile, first);

    const labels = name === "fitness" ? [`best ${light}`, `worst ${dark}`] : [light, dark];
    key = showRamp(byId("grid-ramp"), RAMPS[name], labels[0], labels[1]);
    say(
      "grid-note",
      sentences(
        `Generation ${shown(generation)}.`,
        name === "fitness" ? "Brighter cells are fitter." : "Programs with like roots have like colours.",
        borders.length > 0 && "Lines part the actors' blocks.",
        tiles[0].stride > 1 && `One row and column in ${tiles[0].stride} is shown.`,
        sampled,
      ),
    );

    describe = (x, y) => {
      for (const { deme, left, top, cell, columns, rows, offset, stride } of tiles) {
        const [column, row] = [Math.floor((x - left) / cell), Math.floor((y - top) / cell)];
        if (column < 0 || column >= columns || row < 0 || row >= rows) continue;
        const level = shown(layer.levels[cells[offset + row * columns + column]]);
        return `deme ${deme}, row ${row * stride}, column ${column * stride}: about ${level}`;
      }
      return "";
    };
  };
}

/** Lays the grids out in as many columns as makes them largest. */
function arrange(grids: readonly Grid[], width: number, height: number): Tile[] {
  const sizes = grids.map((grid) => ({
    columns: Math.ceil(grid.width / grid.stride),
    rows: Math.ceil(grid.height / grid.stride),
  }));
  const [widest, tallest] = (["columns", "rows"] as const).map((side) => Math.max(...sizes.map((size) => size[side])));
  const gap = Math.min(GAP, (4 * GAP) / Math.sqrt(grids.length));
  const layouts = grids.map((_, index) => {
    const [across, down] = [index + 1, Math.ceil(grids.length / (index + 1))];
    const cell = Math.min(((width + gap) / across - gap) / widest, ((height + gap) / down - gap) / tallest);
    return { across, down, cell };
  });
  const { across, down, cell } = layouts.reduce((best, layout) => (layout.cell > best.cell ? layout : best));
  const [stepX, stepY] = [cell * widest + gap, cell * tallest + gap];
  let end = 0;
  return grids.map((grid, index) => {
    const offset = end;
    end += sizes[index].columns * sizes[index].rows;
    const left = (width + gap - across * stepX) / 2 + (index % across) * stepX;
    const top = (height + gap - down * stepY) / 2 + Math.floor(index / across) * stepY;
    return { ...grid, ...sizes[index], left, top, cell, offset };
  });
}

function paint(context: CanvasRenderingContext2D, tile: Tile, cells: Uint8Array, colors: readonly number[][]): void {
  const { columns, rows, offset, left, top, cell } = tile;
  const bitmap = bitmapOf(columns, rows, cells.subarray(offset), colors);
  context.imageSmoothingEnabled = cell * devicePixelRatio < 1;
  context.drawImage(bitmap, left, top, columns * cell, rows * cell);
}

/** A block is a run of consecutive cells, so its upper border has one step in it. */
function drawBorder(context: CanvasRenderingContext2D, { left, top, cell, width, stride }: Tile, first: number): void {
  const [row, column] = [Math.floor(first / width), first % width];
  const [y, x, right] = [row, column, width].map((cells) => (cells * cell) / stride);
  const step = column > 0 ? `M${left} ${top + y + cell / stride}h${x}L` : "M";
  const border = new Path2D(`${step}${left + x} ${top + y}H${left + right}`);
  Object.assign(context, { lineWidth: 3.5, strokeStyle: "#000" }).stroke(border);
  Object.assign(context, { lineWidth: 1.5, strokeStyle: "#fff" }).stroke(border);
}
