// What objectives and archives cost in processor time, at a usual size and at ten times that.

import { crowdedStandings } from "../../core/objectives/crowding.ts";
import { dominatedVolume } from "../../core/objectives/hypervolume.ts";
import * as skerry from "../../index.ts";

async function cpuMs(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const rounded = (value: number): number => Number(value.toPrecision(2));

const language = {
  terminals: { x: (x: number) => x, one: () => 1 },
  functions: {
    "+": (a: number, b: number) => a + b,
    "-": (a: number, b: number) => a - b,
    "*": (a: number, b: number) => a * b,
  },
};
const missAt = (run: (x: number) => number, index: number): number => Math.abs(run(index / 3 + 0.3) - (index % 2) * 7);

/** Each objective is the miss at a point of its own. */
function withObjectives(count: number): skerry.Problem {
  const names = Array.from({ length: count }, (_, index) => `miss${index}`);
  return skerry.defineProblem({
    ...language,
    objectives: Object.fromEntries(names.map((name) => [name, "minimize"] as const)),
    simulate: (run) => Object.fromEntries(names.map((name, index) => [name, missAt(run, index)])),
  });
}

const hypervolumeOf = (count: number): skerry.Measure =>
  skerry.hypervolume({
    reference: Object.fromEntries(Array.from({ length: count }, (_, index) => [`miss${index}`, 10])),
  });

const RUNS: Record<string, (population: number) => skerry.Experiment> = {
  "one fitness, nsga2": () => ({
    problem: skerry.defineProblem({ ...language, simulate: (run) => missAt(run, 0) + missAt(run, 1) }),
    selection: skerry.nsga2(),
  }),
  ...Object.fromEntries(
    [2, 3, 4].map((count) => [
      `${count} objectives, hypervolume`,
      () => ({ problem: withObjectives(count), measures: [hypervolumeOf(count)] }),
    ]),
  ),
  "MAP-Elites, coverage, QD-score": (population) => {
    const axis = { range: [0, 10], bins: Math.round(Math.sqrt(5 * population)) } as const;
    return {
      problem: skerry.defineProblem({
        ...language,
        descriptors: ["a", "b"],
        simulate: (run) => ({ fitness: missAt(run, 0), a: missAt(run, 1), b: missAt(run, 2) }),
      }),
      model: skerry.mapElites({ descriptors: { a: axis, b: axis } }),
      measures: [skerry.coverage(), skerry.qdScore({ baseline: 10 })],
    };
  },
};

const GENERATIONS = 10;
const runs: Record<string, Record<number, number>> = {};
for (const [name, experimentOf] of Object.entries(RUNS)) {
  runs[name] = {};
  // The first warms up.
  for (const population of [500, 500, 5000]) {
    const settings = { preset: "burke", population, generations: GENERATIONS, maxSize: 40, earlyStop: false } as const;
    const ms = await cpuMs(
      () => skerry.evolve({ ...settings, ...experimentOf(population), seed: 1, threads: 1 }).result,
    );
    runs[name][population] = rounded((1000 * ms) / (population * (GENERATIONS + 1)));
  }
}
console.log("CPU microseconds for each program of a whole run, by population.");
console.table(runs);

/** Points on a sphere, of which none dominates another: the hardest case. */
function sphere(objectives: number, count: number): Float64Array[] {
  const random = new skerry.Random({ seed: 1, purpose: "sphere" });
  const points = Array.from({ length: count }, () => Array.from({ length: objectives }, () => random.float()));
  return Array.from({ length: objectives }, (_, axis) =>
    Float64Array.from(points, (point) => point[axis] / Math.hypot(...point)),
  );
}

const fronts = [];
const SIZES = { 2: [5000, 50_000], 3: [5000, 50_000], 4: [500, 5000], 5: [200, 2000], 6: [500], 7: [200], 8: [100] };
for (const [objectives, sizes] of Object.entries(SIZES)) {
  for (const size of sizes) {
    const points = sphere(Number(objectives), size);
    const columns = points.map((values, axis) => ({
      name: `${axis}`,
      width: 1,
      direction: "minimize" as const,
      values,
    }));
    const population = { roots: new Int32Array(size), fitness: points[0], columns } as unknown as skerry.Population;
    fronts.push({
      objectives: Number(objectives),
      points: size,
      ranking: rounded(await cpuMs(() => crowdedStandings(population))),
      hypervolume: rounded(await cpuMs(() => dominatedVolume(points, Array(points.length).fill(1.1)))),
    });
  }
}
console.log("CPU milliseconds for one front.");
console.table(fronts);
