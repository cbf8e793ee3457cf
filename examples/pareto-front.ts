// Two objectives from one simulation: drive a cart to a mark, with as little miss and as little fuel as can be.
// Run it with `skerry run examples/pareto-front.ts`.
import { defineExperiment, defineProblem, hypervolume } from "skerry";

const STEP = 0.1;

const problem = defineProblem({
  name: "cart",
  terminals: { gap: (cart: { gap: number; speed: number }) => cart.gap, speed: (cart) => cart.speed },
  functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b },
  constants: (random) => (random.int(41) - 20) / 10,
  objectives: { miss: "minimize", fuel: "minimize" },
  simulate(run) {
    const cart = { gap: 1, speed: 0 };
    let [miss, fuel] = [0, 0];
    for (let step = 0; step < 50; step++) {
      const push = Math.max(-1, Math.min(1, run(cart)));
      cart.speed += push * STEP;
      cart.gap -= cart.speed * STEP;
      miss += Math.abs(cart.gap) * STEP;
      fuel += Math.abs(push) * STEP;
    }
    return { miss, fuel };
  },
});

export default defineExperiment({
  problem,
  measures: [hypervolume({ reference: { miss: 5, fuel: 5 } })],
  population: 200,
  generations: 30,
  maxSize: 40,
});
