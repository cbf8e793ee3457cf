// Two threads against one, the cost of checkpoints, and memory at many demes and on a large grid.
import { join } from "node:path";
import { ant, cellular, evolve, islands, type Model, paperMeasures, parity } from "skerry";
import { runResults, scratchFolder, total } from "../command.ts";

const REPEATS = 3;

/** The median, over alternating repeats, of the first command's time over the second's. */
async function timeRatio(
  first: (repeat: number) => string,
  second: (repeat: number) => string,
): Promise<[ratio: number, seconds: number]> {
  const pairs: [number, number][] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const seconds = total(await runResults(first(repeat)), "seconds");
    pairs.push([seconds / total(await runResults(second(repeat)), "seconds"), seconds]);
  }
  return pairs.sort(([a], [b]) => a - b)[REPEATS >> 1];
}

const common = "--no-early-stop --seed 1";
const MODELS = {
  "8 islands": `ant --islands 8 --population 16000 --generations 100 ${common}`,
  "a 120 × 100 grid": `ant --grid 120x100 --generations 80 ${common}`,
};
const folder = scratchFolder();
for (const [index, [name, args]] of Object.entries(MODELS).entries()) {
  const [speedUp, seconds] = await timeRatio(
    () => `${args} --threads 1`,
    () => `${args} --threads 2`,
  );
  console.log(
    `${name}: two threads give ${speedUp.toFixed(2)}× one, which takes ${seconds.toFixed(1)} s (target 1.7×)`,
  );
  const [slowdown] = await timeRatio(
    (repeat) => `${args} --threads 1 --checkpoint ${join(folder, `${index}-${repeat}`)}`,
    () => `${args} --threads 1`,
  );
  console.log(`${name}: checkpoints cost ${(100 * (slowdown - 1)).toFixed(1)}% (target under 5%)`);
}

async function memoryByQuarter(
  name: string,
  options: { model: Model; generations: number; population?: number },
  problem = ant(),
): Promise<void> {
  const peaks = [0, 0, 0, 0];
  const run = evolve({
    problem,
    ...options,
    maxDepth: 8,
    measures: paperMeasures(),
    earlyStop: false,
    seed: 1,
    threads: 2,
  });
  run.generations$.subscribe(({ generation }) => {
    const quarter = Math.floor((4 * generation) / (options.generations + 1));
    peaks[quarter] = Math.max(peaks[quarter], Math.round(process.memoryUsage.rss() / 2 ** 20));
  });
  await run.result;
  console.log(
    `${name}, ${options.generations} generations at depth 8: ${peaks.join(", ")} MB by quarter (target flat)`,
  );
}

await memoryByQuarter("parity5 on 5 islands", { model: islands(), generations: 20_000 }, parity({ bits: 5 }));
await memoryByQuarter("256 demes of 50", { model: islands({ count: 256 }), population: 12_800, generations: 300 });
await memoryByQuarter("a 300 × 300 grid", { model: cellular({ grid: [300, 300] }), generations: 120 });
