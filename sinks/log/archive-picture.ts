import type { SettingsSummary } from "../../actors/events.ts";
import type { Descriptor } from "../../core/archive/descriptors.ts";
import { encodeLayer } from "./heat-layer.ts";
import type { Logged } from "./log-event.ts";

const MOST_BINS = 500;

export interface Axis extends Descriptor {
  readonly name: string;
  /** How many bins one square of the picture stands for, and how many squares that leaves. */
  readonly joined: number;
  readonly squares: number;
}

/** An archive is pictured along its first two descriptors. With only one, the picture is one row. */
export function archiveAxes({ descriptors = {} }: SettingsSummary): [across: Axis, up: Axis] {
  const given = Object.entries(descriptors);
  const [across, up] = [0, 1].map((index): Axis => {
    const [name, { range, bins }] = given[index] ?? ["", { range: [0, 1], bins: 1 }];
    const joined = Math.ceil(bins / MOST_BINS);
    return { name, range, bins, joined, squares: Math.ceil(bins / joined) };
  });
  return [across, up];
}

/** The square of a cell's bins: row by row, from the top. */
export function squareOf([across, up]: readonly Axis[], [x, y = 0]: readonly number[]): number {
  return (up.squares - 1 - Math.floor(y / up.joined)) * across.squares + Math.floor(x / across.joined);
}

/** The best fitness in each square. The elites may come from several islands, and so share cells. */
export function archivePicture(
  settings: SettingsSummary,
  elites: Iterable<{ readonly cell: readonly number[]; readonly fitness: number | null }>,
): Pick<Logged<"archive">, "occupied" | "fitness"> {
  const axes = archiveAxes(settings);
  const best = new Float64Array(axes[0].squares * axes[1].squares).fill(Number.NaN);
  const better = settings.maximize ? Math.max : Math.min;
  const occupied = new Set<string>();
  for (const { cell, fitness } of elites) {
    if (fitness === null) continue;
    const square = squareOf(axes, cell);
    best[square] = Number.isNaN(best[square]) ? fitness : better(best[square], fitness);
    occupied.add(String(cell));
  }
  return { occupied: occupied.size, fitness: encodeLayer(best) };
}
