import { z } from "zod";
import { numberBetween } from "../../../core/parts/options.ts";
import { definePart } from "../../../core/parts/part.ts";
import { defineMeasure } from "../../measure.ts";
import { entropy, mean, mergeTallies, tally } from "../tally.ts";

/** After Rosca: mean fitness − `temperature` (default 1) × phenotypic entropy. */
export const freeEnergy = definePart({
  role: "measure",
  name: "freeEnergy",
  description: "Mean fitness less phenotypic entropy",
  schema: z.strictObject({ temperature: numberBetween(0, 1e300).default(1) }),
  create: ({ temperature }) =>
    defineMeasure({
      name: "freeEnergy",
      meaning: "Mean fitness, less a credit for how evenly it spreads over values",
      summarize: ({ fitness }) => tally(fitness),
      merge: mergeTallies,
      value: (byFitness, settings) => mean(byFitness) - temperature * entropy(byFitness, settings),
    }),
});
