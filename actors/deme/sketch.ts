import { cellsOf, valuesOf } from "../../core/archive/descriptors.ts";
import type { Population } from "../../core/population/population.ts";
import { ekartNemethOptions, originDistances } from "../../core/program/distances.ts";
import type { Census } from "../../metrics/measure.ts";
import type { MessageOf } from "../protocol.ts";

/** Enough of each individual to draw it, without its program. */
export function sketchOf(
  census: Population & Pick<Census, "descriptors">,
): Omit<MessageOf<"sketch">, "type" | "actor" | "generation"> {
  const { forest, roots, fitness, columns = [], descriptors } = census;
  const axes = Object.entries(descriptors ?? {})
    .filter(([name]) => !columns.some((column) => column.name === name))
    .map(([name, axis]) => ({ name, width: 1, values: valuesOf(census, name, axis) }));
  return {
    columns: [...columns.map((column) => ({ ...column, values: column.values.slice() })), ...axes],
    cells: descriptors && cellsOf(census, descriptors),
    fitness: fitness.slice(),
    genotypes: roots.map((root) => forest.hashHigh(root)),
    origins: originDistances(forest, roots, ekartNemethOptions.parse({})),
  };
}
