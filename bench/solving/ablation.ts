// One island like the last of `auto`, from public parts, with each of its ideas taken out in turn.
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
  "duplicates allowed": { breeder: { distinct: false, copies: 1000 } },
  "no lexicase": { tournaments: true },
  "no restarts": { breeder: { patience: 1e9 } },
};

export function ablated(problem: Problem, { breeder, mutation, tournaments }: Change): Experiment {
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
      breeder: restartingBreeder({ patience: 30, nodes: 40, headroom: 1.35, ...breeder }),
    }),
    population: 100,
    selection: tournaments ? tournament({ size: 3 }) : adaptiveLexicase(),
    mutation: guidedMutation({ otherwise, ...mutation }),
  };
}
