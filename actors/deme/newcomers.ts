import { randomSample } from "../../core/evaluation/down-sampling.ts";
import { replaceWorst } from "../../core/migration/policies.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import { joined, overwrite, type Population } from "../../core/population/population.ts";
import type { Block } from "../../core/population/torus.ts";
import type { Node } from "../../core/program/forest.ts";
import { withinLimits } from "../../core/program/limits.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { Random, type RandomKey } from "../../core/random.ts";
import { foundingTree } from "../../core/variation/random-trees.ts";

/** Programs that commands bring into a generation once it is bred. */
export interface Newcomers {
  readonly roots: Int32Array;
  /** The population with them in it, given their fitness. */
  join(population: Population, evaluated: Population): Population;
}

export interface NewcomerSetting {
  readonly population: Population;
  readonly breeding: Breeding;
  readonly key: Omit<RandomKey, "purpose">;
  /** On a grid: the actor's block, and the number of cells in all. */
  readonly grid?: { readonly block: Block; readonly cells: number };
  admit?(population: Population, migrants: Population): Population;
}

function atPlaces(places: readonly number[], roots: readonly Node[]): Newcomers {
  return {
    roots: Int32Array.from(roots),
    join(population, evaluated) {
      overwrite(population, places, evaluated);
      return population;
    },
  };
}

/** Random programs in place of those that are past the limits, since children past them give way to their parents. */
export function withinNewLimits({ population: { forest, roots }, breeding, key, grid }: NewcomerSetting): Newcomers {
  const random = new Random({ ...key, purpose: "new limits" });
  const places = [...roots.subarray(0, grid?.block.size).keys()].filter(
    (place) => !withinLimits(forest, roots[place], breeding),
  );
  const drawn = places.map((place) =>
    foundingTree(forest, random.forCell(grid?.block.cells[place] ?? place), breeding.initialDepth, breeding),
  );
  return atPlaces(places, drawn);
}

/** They replace a deme's worst, as migrants do. On a grid, whose blocks cannot tell the worst, they take random cells. */
export function injected(
  { population: { forest }, key, grid, admit }: NewcomerSetting,
  programs: readonly string[],
): Newcomers {
  const random = new Random({ ...key, purpose: "injection" });
  const roots = programs.map((text) => parseInto(forest, text));
  if (grid) {
    const places = [...randomSample(grid.cells, roots.length, random)].map((cell) => cell - grid.block.cells[0]);
    const isOwn = (_: number, index: number): boolean => places[index] >= 0 && places[index] < grid.block.size;
    return atPlaces(places.filter(isOwn), roots.filter(isOwn));
  }
  return {
    roots: Int32Array.from(roots),
    join(residents, migrants) {
      if (admit) return admit(residents, migrants);
      // A model of the user's may keep fewer than its share.
      if (migrants.roots.length > residents.roots.length) return joined(residents, migrants);
      overwrite(residents, replaceWorst()({ residents, migrants, random }), migrants);
      return residents;
    },
  };
}
