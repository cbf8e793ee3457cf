import { z } from "zod";
import { exp } from "../math.ts";
import { numberBetween, probability } from "../parts/options.ts";
import { definePart } from "../parts/part.ts";
import type { Random } from "../random.ts";
import { wholePower } from "../whole-power.ts";

/** For the generation being made: whether a candidate takes a cell, given both their fitnesses. */
export type Replacement = (generation: number) => (candidate: number, incumbent: number, random: Random) => boolean;

/** The candidate always takes the cell. */
export const direct = definePart({
  role: "replacement",
  name: "direct",
  description: "The candidate always takes the cell",
  create: (): Replacement => () => () => true,
});

/** The candidate takes the cell only if it is strictly fitter. */
export const greedy = definePart({
  role: "replacement",
  name: "greedy",
  description: "Only a fitter candidate takes the cell",
  create: (): Replacement => () => (candidate, incumbent) => candidate < incumbent,
});

/**
 * Annealing: a worse candidate takes the cell with probability exp(−Δ/T). Δ is the loss as a share of the cell's
 * fitness, and T = `temperature` (default 0.5) × `cooling` (default 0.95) to the power of the generation.
 */
export const probabilistic = definePart({
  role: "replacement",
  name: "probabilistic",
  description: "A worse candidate may take the cell, less often as the run goes on",
  schema: z.strictObject({ temperature: numberBetween(0, 1e6).default(0.5), cooling: probability.default(0.95) }),
  create:
    ({ temperature, cooling }): Replacement =>
    (generation) => {
      const heat = temperature * wholePower(cooling, generation);
      return (candidate, incumbent, random) =>
        candidate <= incumbent || random.chance(exp((incumbent - candidate) / Math.abs(incumbent) / heat));
    },
});
