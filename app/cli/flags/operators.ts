import { InputError } from "../../../core/input-error.ts";
import type { Crossover, Mutation } from "../../../core/variation/variation.ts";
import * as parts from "../../../parts.ts";
import { choose } from "./choices.ts";

const CROSSOVERS = {
  subtree: parts.subtreeCrossover,
  "one-point": parts.onePointCrossover,
  "size-fair": parts.sizeFairCrossover,
};
const MUTATIONS = {
  subtree: parts.subtreeMutation,
  point: parts.pointMutation,
  hoist: parts.hoistMutation,
  shrink: parts.shrinkMutation,
  constant: parts.constantMutation,
};

export function crossoverNamed(kinds: readonly string[]): Crossover {
  const mix = mixOf<Crossover>("crossover", kinds, CROSSOVERS);
  return mix.length === 1 ? mix[0].operator : parts.mixedCrossover(mix);
}

export function mutationNamed(kinds: readonly string[]): Mutation {
  const mix = mixOf<Mutation>("mutation", kinds, MUTATIONS);
  return mix.length === 1 ? mix[0].operator : parts.mixedMutation(mix);
}

function mixOf<Operator>(
  what: string,
  kinds: readonly string[],
  choices: Readonly<Record<string, () => Operator>>,
): { operator: Operator; weight: number }[] {
  return kinds.map((kind) => {
    const [, name, weight = "1"] = /^([^:]*)(?::(.*))?$/.exec(kind) ?? [];
    if (!(Number(weight) > 0 && Number(weight) <= 1e9)) {
      throw new InputError(`--${what}-kind has "${kind}", but a weight is a number above 0, as in subtree:3`);
    }
    return { operator: choose(`kind of ${what}`, name, choices)(), weight: Number(weight) };
  });
}
