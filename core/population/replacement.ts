import { z } from "zod";
import { numberBetween, probability } from "../parts/options.ts";
import { definePart } from "../parts/part.ts";
import type { Random } from "../random.ts";
import { wholePower } from "../whole-power.ts";

/** For the generation being made: whether a candidate takes a cell, given both their fitnesses. */
export type Replacement = (generation: number) => (candidate: number, incumbent: number, random: Random) => boolean;

/** The candidate always takes the cell. */
export const direct = definePart("direct", z.strictObject({}), (): Replacement => () => () => true);

/** The candidate takes the cell only if it is strictly fitter. */
export const greedy = definePart(
  "greedy",
  z.strictObject({}),
  (): Replacement => () => (candidate, incumbent) => candidate < incumbent,
);

/**
 * Annealing: a worse candidate takes the cell with probability exp(−Δ/T). Δ is the loss as a share of the cell's
 * fitness, and T = `temperature` (default 0.5) × `cooling` (default 0.95) to the power of the generation.
 */
export const probabilistic = definePart(
  "probabilistic",
  z.strictObject({ temperature: numberBetween(0, 1e6).default(0.5), cooling: probability.default(0.95) }),
  ({ temperature, cooling }): Replacement =>
    (generation) => {
      const heat = temperature * wholePower(cooling, generation);
      return (candidate, incumbent, random) =>
        candidate <= incumbent || random.chance(Math.exp((incumbent - candidate) / Math.abs(incumbent) / heat));
    },
);
