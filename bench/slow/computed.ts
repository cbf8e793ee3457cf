// One deme whose fitness is a computation of about 2 ms.
import { defineExperiment, defineProblem, panmictic } from "skerry";

const STEPS = 400_000;

export default defineExperiment({
  problem: defineProblem({
    terminals: { x: (x: number) => x, one: () => 1 },
    functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b },
    simulate(run) {
      let state = 0.3;
      for (let step = 0; step < STEPS; step++) state = 3.9 * state * (1 - state);
      return Math.abs(run(state) - 0.1) + Math.abs(run(2) - 7.5);
    },
  }),
  preset: "folino",
  model: panmictic(),
  population: 500,
  generations: 10,
  seed: 1,
});
