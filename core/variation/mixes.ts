import { z } from "zod";
import { callable, numberBetween } from "../parts/options.ts";
import { definePart, type Role } from "../parts/part.ts";
import type { Random } from "../random.ts";
import type { Crossover, Mutation } from "./variation.ts";

interface Share<Operator> {
  readonly operator: Operator;
  readonly weight: number;
}

type Mix<Operator> = readonly Share<Operator>[];

function mixOf<Operator>(role: Role, example: string): z.ZodType<Mix<Operator>, Mix<Operator>> {
  const error = `must be a list such as [{ operator: ${example}, weight: 1 }]`;
  const operator = callable<Operator>(example).meta({ role });
  return z
    .array(z.strictObject({ operator, weight: numberBetween(0, 1e9) }, { error }), {
      error,
    })
    .refine((mix) => mix.some(({ weight }) => weight > 0), { error: "must give some operator a weight above 0" })
    .readonly();
}

/** Sets each operator up, and then draws them in proportion to their weights. */
function lottery<Operator, Ready>(mix: Mix<Operator>, setUp: (operator: Operator) => Ready): (random: Random) => Ready {
  const entrants = mix.filter(({ weight }) => weight > 0);
  const ready = entrants.map(({ operator }) => setUp(operator));
  const total = entrants.reduce((sum, { weight }) => sum + weight, 0);
  return (random) => {
    let winner = 0;
    let ticket = random.float() * total;
    while (winner < entrants.length - 1 && ticket >= entrants[winner].weight) ticket -= entrants[winner++].weight;
    return ready[winner];
  };
}

/** Uses one of several crossovers for each mating, drawn in proportion to their weights. */
export const mixedCrossover = definePart({
  role: "crossover",
  name: "mixedCrossover",
  description: "One of several crossovers, drawn by weight",
  schema: mixOf<Crossover>("crossover", "subtreeCrossover()"),
  create:
    (mix): Crossover =>
    (forest, limits) => {
      const draw = lottery(mix, (crossover) => crossover(forest, limits));
      return (random, left, right) => draw(random)(random, left, right);
    },
});

/** Uses one of several mutations for each child, drawn in proportion to their weights. */
export const mixedMutation = definePart({
  role: "mutation",
  name: "mixedMutation",
  description: "One of several mutations, drawn by weight",
  schema: mixOf<Mutation>("mutation", "subtreeMutation()"),
  create:
    (mix): Mutation =>
    (forest, limits) => {
      const draw = lottery(mix, (mutation) => mutation(forest, limits));
      return (random, parent) => draw(random)(random, parent);
    },
});
