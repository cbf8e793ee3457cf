import { definePart } from "../../core/parts/part.ts";
import type { Population } from "../../core/population/population.ts";
import { ekartNemethOptions, originDistances } from "../../core/program/distances.ts";
import { defineMeasure, type Measure } from "../measure.ts";
import { builtInMeasure } from "./built-in.ts";

export interface Pairs {
  readonly differing: number;
  readonly all: number;
}

/** Capcarrère et al.'s frequency of transitions: the share of (cell, neighbour) pairs whose trait differs. */
function transitionsIn(
  traits: (population: Population) => Float64Array,
): Omit<Measure<string, Pairs>, "name" | "meaning"> {
  return {
    needs: ["neighbors"],
    summarize({ grid }) {
      if (!grid) return { differing: 0, all: 0 };
      const { size, degree, neighbors } = grid.block;
      const trait = traits(grid.population);
      let differing = 0;
      for (let place = 0; place < size; place++) {
        for (let index = 0; index < degree; index++) {
          differing += Number(trait[place] !== trait[neighbors[place * degree + index]]);
        }
      }
      return { differing, all: size * degree };
    },
    merge: (a, b) => ({ differing: a.differing + b.differing, all: a.all + b.all }),
    value: ({ differing, all }) => differing / all,
  };
}

export const phenotypicTransitions = builtInMeasure({
  name: "phenotypicTransitions",
  meaning: "The share of neighbouring cells that differ in fitness",
  ...transitionsIn(({ fitness }) => fitness),
});

export const genotypicTransitions = definePart({
  role: "measure",
  name: "genotypicTransitions",
  description: "Neighbouring cells whose programs differ",
  schema: ekartNemethOptions,
  create: (options) =>
    defineMeasure({
      name: "genotypicTransitions",
      meaning: "The share of neighbouring cells whose programs differ in distance from the empty tree",
      ...transitionsIn(({ forest, roots }) => originDistances(forest, roots, options)),
    }),
});
