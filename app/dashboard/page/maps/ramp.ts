import type { HeatLayer } from "../../../../sinks/log/heat-layer.ts";
import { decodeLayer } from "../../../../sinks/log/heat-layer.ts";
import { html, type KeyEntry } from "../dom.ts";
import { shown } from "../state/view.ts";

/** Stops of the viridis and plasma colour maps, from light to dark. Both read the same without colour vision. */
export const VIRIDIS = ["#fde725", "#90d743", "#35b779", "#21918c", "#31688e", "#443983", "#440154"];
export const PLASMA = ["#f0f921", "#fdb42f", "#ed7953", "#cc4778", "#9c179e", "#5c01a6", "#0d0887"];
const GREY = [128, 128, 128];

/** Where a map lies on its canvas. */
export interface Frame {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** Red, green and blue, for a shade from 0 (light) to 1 (dark). */
export function colorAt(ramp: readonly string[], shade: number): number[] {
  const place = shade * (ramp.length - 1);
  const below = Math.min(Math.floor(place), ramp.length - 2);
  const channel = (stop: number, at: number): number => Number.parseInt(ramp[stop].slice(at, at + 2), 16);
  return [1, 3, 5].map((at) => channel(below, at) + (place - below) * (channel(below + 1, at) - channel(below, at)));
}

/** For each of some levels, a shade from 0 to 1 by the rank of its cells, so that no outlier rules. */
export function shadesOf(levels: number, cells: Uint8Array): number[] {
  const counts = new Uint32Array(256);
  for (let cell = 0; cell < cells.length; cell++) counts[cells[cell]]++;
  let rank = 0;
  const ranks = Array.from({ length: levels }, (_, level) => {
    if (level > 0) rank += counts[level - 1] + counts[level];
    return rank;
  });
  return ranks.map((own) => own / (rank || 1));
}

/** Each level's colour by the rank of its cells, and the figures at the ramp's light and dark ends. */
export function coloring(ramp: readonly string[], layer: HeatLayer, highIsLight = false) {
  const cells = decodeLayer(layer);
  const colors = shadesOf(layer.levels.length, cells).map((shade) => colorAt(ramp, highIsLight ? 1 - shade : shade));
  const ends = [layer.levels[0], layer.levels.at(-1)].map(shown);
  const [light, dark] = highIsLight ? ends.reverse() : ends;
  return { cells, colors, light, dark };
}

/** A picture with one pixel for each cell, in the colour of its level. */
export function bitmapOf(
  columns: number,
  rows: number,
  cells: Uint8Array,
  colors: readonly number[][],
  invalid = GREY,
): OffscreenCanvas {
  const image = new ImageData(columns, rows);
  const { data } = image;
  data.fill(255);
  for (let index = 0; index < columns * rows; index++) {
    const color = colors[cells[index]] ?? invalid;
    for (let channel = 0; channel < color.length; channel++) data[4 * index + channel] = color[channel];
  }
  const bitmap = new OffscreenCanvas(columns, rows);
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
  return bitmap;
}

/** Shows a ramp between the labels of its ends, and gives those as the key of a saved picture. */
export function showRamp(row: HTMLElement, ramp: readonly string[], light: string, dark: string): KeyEntry[] {
  const bar = html("span", { class: "bar" });
  bar.style.background = `linear-gradient(to right, ${ramp})`;
  row.replaceChildren(html("span", {}, light), bar, html("span", {}, dark));
  return [
    { label: light, color: ramp[0] },
    { label: dark, color: ramp[ramp.length - 1] },
  ];
}
