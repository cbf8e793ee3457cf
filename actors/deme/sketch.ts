import type { Population } from "../../core/population/population.ts";
import { ekartNemethOptions, originDistance } from "../../core/program/distances.ts";
import type { MessageOf } from "../protocol.ts";

/** Enough of each individual to draw it, without its program. */
export function sketchOf({
  forest,
  roots,
  fitness,
}: Population): Pick<MessageOf<"sketch">, "fitness" | "genotypes" | "origins"> {
  return {
    fitness: fitness.slice(),
    genotypes: roots.map((root) => forest.hashHigh(root)),
    origins: new Float64Array(roots).map(originDistance(forest, ekartNemethOptions.parse({}))),
  };
}
