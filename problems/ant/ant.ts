import { z } from "zod";
import { wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import type { Problem } from "../../core/problem.ts";
import { pelletCases } from "./pellet-cases.ts";
import { antPortrait } from "./portrait.ts";
import { SANTA_FE } from "./santa-fe.ts";
import { antPrimitives, Simulation } from "./simulation.ts";
import { SkeletonMemo } from "./skeleton-memo.ts";
import { parseTrail } from "./trail.ts";
import { World } from "./world.ts";

/**
 * Koza's artificial ant, whose fitness is the pellets that it misses in `steps` turns and moves (default 400).
 * `trail` is the text of a trail file (default: Santa Fe). The ant starts at the top left, facing east, and eats
 * only by moving onto food, so a pellet under it at the start counts once it comes back.
 */
export const ant = definePart({
  role: "problem",
  name: "ant",
  description: "An ant that follows a trail of food",
  schema: z.strictObject({
    steps: wholeNumber(1, 1_000_000).default(400),
    trail: z.string({ error: "must be the text of a trail" }).optional(),
  }),
  create: ({ steps, trail = SANTA_FE }): Problem => {
    const layout = parseTrail(trail);
    const world = new World(layout);
    return {
      name: "ant",
      primitives: antPrimitives,
      population: 1000,
      floor: 0,
      evaluator(forest) {
        const memo = new SkeletonMemo(forest, new Simulation(forest, world, steps));
        return ({ roots, fitness }) => {
          for (let index = 0; index < roots.length; index++) fitness[index] = memo.resultOf(roots[index]);
        };
      },
      cases: (forest) => pelletCases(forest, world, steps),
      portray: (program) => antPortrait(program, layout, world, steps),
    };
  },
});
