// Slow fitness: how busy the slots of an awaited one are, and what two threads give one deme, beside DEAP with a process pool.
// PYTHON names an interpreter that has deap.
import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { defineProblem, evolve, islands, loadExperiment, type Model, panmictic, score } from "skerry";
import { medianRound, secondsOf } from "../pairs.ts";

const SLOTS = 10;
const COMPUTED = fileURLToPath(new URL("../slow/computed.ts", import.meta.url));

function inDeap(job: object): { seconds: number; calls: number } | undefined {
  const script = fileURLToPath(new URL("../slow/pool.py", import.meta.url));
  const { status, stdout } = spawnSync(process.env.PYTHON ?? "/usr/bin/python3", [script, JSON.stringify(job)], {
    encoding: "utf8",
  });
  return status === 0 ? JSON.parse(stdout) : undefined;
}

async function waiting(model: Model, population: number, generations: number): Promise<object> {
  let [busy, calls] = [0, 0];
  const problem = defineProblem({
    terminals: { x: (x: number) => x, one: () => 1 },
    functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b },
    concurrency: SLOTS,
    async simulate(run) {
      const startedAt = performance.now();
      await sleep(10 + 20 * Math.random());
      busy += (performance.now() - startedAt) / 1000;
      calls++;
      return Math.abs(run(0.5) - 0.1) + Math.abs(run(2) - 7.5);
    },
  });
  const { seconds } = await evolve({ problem, preset: "folino", model, population, generations, seed: 1 }).result;
  const deap =
    model.kind === "panmictic" ? inDeap({ waits: true, processes: SLOTS, population, generations }) : undefined;
  return {
    run: `${model.kind}, ${population} × ${generations}`,
    "slots busy": `${((100 * busy) / SLOTS / seconds).toFixed(1)}%`,
    calls,
    seconds: seconds.toFixed(2),
    "DEAP's calls": deap?.calls,
    "DEAP's seconds": deap?.seconds.toFixed(2),
  };
}

console.log(`Waits of 10 to 30 ms, in ${SLOTS} slots:`);
console.table([
  await waiting(panmictic(), 200, 10),
  await waiting(islands(), 200, 10),
  await waiting(panmictic(), 2000, 2),
]);

const experiment = await loadExperiment(COMPUTED);
const startedAt = performance.now();
for (let call = 0; call < 200; call++) score(experiment.problem, "x");
const each = (performance.now() - startedAt) / 200;
const inLibrary = async (threads: number): Promise<number> => (await evolve({ ...experiment, threads }).result).seconds;
const size = {
  waits: false,
  seconds: each / 1000,
  population: experiment.population,
  generations: experiment.generations,
};
const pairs = {
  library: await medianRound(async () => [await inLibrary(1), await inLibrary(2)]),
  command: await medianRound(async () => [
    await secondsOf(`${COMPUTED} --threads 1`),
    await secondsOf(`${COMPUTED} --threads 2`),
  ]),
  DEAP: [1, 2].map((processes) => inDeap({ ...size, processes })?.seconds ?? Number.NaN),
};
console.log(`A computation of ${each.toFixed(1)} ms, on one deme:`);
console.table(
  Object.entries(pairs).map(([through, [one, two]]) => ({
    through,
    "seconds on one core": one.toFixed(2),
    "on two": two.toFixed(2),
    gain: `${(one / two).toFixed(2)}×`,
  })),
);
