import { decodeLayer, type HeatLayer } from "../../../../sinks/log/heat-layer.ts";
import { hasGrid } from "../../../../sinks/log/layout.ts";
import type { Logged } from "../../../../sinks/log/log-event.ts";
import { changeDetector, type Elements, freshCanvas, type KeyEntry } from "../dom.ts";
import { pictureButton } from "../downloads.ts";
import { LACKS_DETAILS, type Renderer, shown } from "../view-state.ts";

/** Stops of the viridis and plasma colour maps, from light to dark. Both read the same without colour vision. */
const RAMPS = {
  fitness: ["#fde725", "#90d743", "#35b779", "#21918c", "#31688e", "#443983", "#440154"],
  genotype: ["#f0f921", "#fdb42f", "#ed7953", "#cc4778", "#9c179e", "#5c01a6", "#0d0887"],
};
const INVALID = [128, 128, 128];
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

export function heatMapRenderer({ byId, say }: Elements): Renderer {
  const [card, canvas] = [byId("grid-card"), byId<HTMLCanvasElement>("heat-map")];
  const layerMenu = byId<HTMLSelectElement>("layer");
  const changed = changeDetector();
  let key: KeyEntry[] = [];
  let describe = (_x: number, _y: number): string => "";
  card.firstElementChild?.append(pictureButton(card, "grid", () => key));
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    canvas.title = describe(offsetX, offsetY);
  });

  return ({ run, generation, theme }) => {
    const { settings, details } = run.start;
    const [picture] = run.grids.at(generation);
    const actors = run.latest("placement")?.actors ?? [];
    card.hidden = !hasGrid(settings);
    if (card.hidden || !changed(run, picture, layerMenu.value, actors, theme, canvas.clientWidth, canvas.clientHeight))
      return;
    const context = freshCanvas(canvas);
    byId("ramp-row").hidden = !picture;
    if (!picture) {
      say("grid-note", details ? "No heat map yet." : `This log holds no heat maps. ${LACKS_DETAILS}`);
      return;
    }

    const name = layerMenu.value as keyof typeof RAMPS;
    const layer = picture[name];
    const cells = decodeLayer(layer);
    const flipped = name === "fitness" && settings.maximize;
    const colors = shades(layer, cells).map((shade) => colorAt(RAMPS[name], flipped ? 1 - shade : shade));
    const tiles = arrange(picture.grids, canvas.clientWidth, canvas.clientHeight);
    const borders = actors.filter(({ first }) => first > 0);
    for (const tile of tiles) paint(context, tile, cells, colors);
    for (const tile of tiles)
      for (const { deme, first } of borders) if (deme === tile.deme) drawBorder(context, tile, first);

    const ends = [layer.levels[0], layer.levels.at(-1)].map(shown);
    const [light, dark] = flipped ? ends.reverse() : ends;
    key = [
      { label: name === "fitness" ? `best ${light}` : light, color: RAMPS[name][0] },
      { label: name === "fitness" ? `worst ${dark}` : dark, color: RAMPS[name][RAMPS[name].length - 1] },
    ];
    say("ramp-low", key[0].label);
    say("ramp-high", key[1].label);
    byId("ramp").style.background = `linear-gradient(to right, ${RAMPS[name]})`;
    const meaning = name === "fitness" ? "Brighter cells are fitter." : "Programs with like roots have like colours.";
    const blocks = borders.length > 0 ? " Lines part the actors' blocks." : "";
    const sampled = tiles[0].stride > 1 ? ` One row and column in ${tiles[0].stride} is shown.` : "";
    say("grid-note", `Generation ${shown(picture.generation)}. ${meaning}${blocks}${sampled}`);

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

/** For each level, a shade from 0 to 1 by the rank of its cells, so that large niches differ most and no outlier rules. */
function shades({ levels }: HeatLayer, cells: Uint8Array): number[] {
  const counts = new Uint32Array(256);
  for (let cell = 0; cell < cells.length; cell++) counts[cells[cell]]++;
  let rank = 0;
  const ranks = levels.map((_, level) => {
    if (level > 0) rank += counts[level - 1] + counts[level];
    return rank;
  });
  return ranks.map((own) => own / (rank || 1));
}

function colorAt(ramp: readonly string[], shade: number): number[] {
  const place = shade * (ramp.length - 1);
  const below = Math.min(Math.floor(place), ramp.length - 2);
  const channel = (stop: number, at: number): number => Number.parseInt(ramp[stop].slice(at, at + 2), 16);
  return [1, 3, 5].map((at) => channel(below, at) + (place - below) * (channel(below + 1, at) - channel(below, at)));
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
  const image = new ImageData(columns, rows);
  const { data } = image;
  data.fill(255);
  for (let index = 0; index < columns * rows; index++) {
    const color = colors[cells[offset + index]] ?? INVALID;
    for (let channel = 0; channel < 3; channel++) data[4 * index + channel] = color[channel];
  }
  const bitmap = new OffscreenCanvas(columns, rows);
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = cell * devicePixelRatio < 1;
  context.drawImage(bitmap, left, top, columns * cell, rows * cell);
}

/** A block is a run of consecutive cells, so its upper border has one step in it. */
function drawBorder(context: CanvasRenderingContext2D, { left, top, cell, width, stride }: Tile, first: number): void {
  const [row, column] = [Math.floor(first / width), first % width];
  const step =
    column > 0
      ? [
          [0, row + 1],
          [column, row + 1],
        ]
      : [];
  context.beginPath();
  for (const [x, y] of [...step, [column, row], [width, row]])
    context.lineTo(left + (x * cell) / stride, top + (y * cell) / stride);
  for (const [lineWidth, strokeStyle] of [
    [3.5, "#000"],
    [1.5, "#fff"],
  ])
    Object.assign(context, { lineWidth, strokeStyle }).stroke();
}
