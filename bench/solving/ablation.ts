// One island of `auto`, from public parts, with each of its ideas taken out in turn.
import {
  adaptiveLexicase,
  defineModel,
  type Experiment,
  guidedMutation,
  hoistMutation,
  mixedMutation,
  type Problem,
  pointMutation,
  restartingBreeder,
  subtreeMutation,
  tournament,
  wrapMutation,
} from "skerry";

interface Change {
  readonly breeder?: Parameters<typeof restartingBreeder>[0];
  readonly mutation?: Parameters<typeof guidedMutation>[0];
  readonly tournaments?: boolean;
}

export const ABLATIONS: Readonly<Record<string, Change>> = {
  "the whole island": {},
  "no best grafts": { mutation: { grafts: 0 } },
  "no pairs, no tuning": { mutation: { pairs: 0, tuning: 0 } },
  "no smallest equals": { breeder: { simplify: false } },
  "equal outputs allowed": { breeder: { distinct: false } },
  "any number of copies": { breeder: { copies: 1000 } },
  "no lexicase": { tournaments: true },
  "no restarts": { breeder: { patience: 1e9 } },
};

const GUIDED = { population: 100, options: { patience: 30, nodes: 40, headroom: 1.35 } };
const BLIND = { population: 200, options: { patience: 10, nodes: 22, growth: 0.2, copies: 8 } };

/** Island 3 where subtrees have values, or else island 1. */
export function ablated(problem: Problem, { breeder, mutation, tournaments }: Change, blind: boolean): Experiment {
  const { population, options } = blind ? BLIND : GUIDED;
  const otherwise = mixedMutation([
    { operator: subtreeMutation({ depth: 3, functionBias: 0.5 }), weight: 3 },
    { operator: pointMutation(), weight: 2 },
    { operator: hoistMutation(), weight: 1 },
    { operator: wrapMutation(), weight: 2 },
  ]);
  return {
    problem,
    model: defineModel({
      name: "one island",
      breeder: restartingBreeder({ ...options, ...breeder }),
    }),
    population,
    selection: blind || tournaments ? tournament({ size: 3 }) : adaptiveLexicase(),
    mutation: guidedMutation({ otherwise, ...mutation }),
  };
}
