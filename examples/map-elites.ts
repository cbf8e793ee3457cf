// MAP-Elites on two islands: for each square of a floor, the cheapest walk that ends there.
// Run it with `skerry run examples/map-elites.ts`.
import { coverage, defineExperiment, defineProblem, islands, mapElites, qdScore } from "skerry";

class Walker {
  x = 0;
  y = 0;
  heading = [1, 0];
  effort = 0;

  step(): void {
    this.x += this.heading[0];
    this.y += this.heading[1];
    this.effort += 1;
  }
  turn(): void {
    this.heading = [-this.heading[1], this.heading[0]];
    this.effort += 0.5;
  }
}

const problem = defineProblem({
  name: "walker",
  terminals: { step: (walker: Walker) => walker.step(), turn: (walker) => walker.turn() },
  functions: { both: (_first, _second) => {} },
  descriptors: ["x", "y"],
  simulate(run) {
    const walker = new Walker();
    run(walker);
    return { fitness: walker.effort, x: walker.x, y: walker.y };
  },
});

const axis = { range: [-7, 7], bins: 15 } as const;

export default defineExperiment({
  problem,
  model: islands({ count: 2, each: { model: mapElites({ descriptors: { x: axis, y: axis } }) } }),
  measures: [coverage(), qdScore({ baseline: 50 })],
  population: 200,
  generations: 40,
});
