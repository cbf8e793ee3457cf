// Whether memory stays flat over many generations, at many demes and on a large grid.
import { ant, cellular, evolve, islands, type Model, paperMeasures, parity } from "skerry";

async function memoryByQuarter(
  name: string,
  options: { model: Model; generations: number; population?: number },
  problem = ant(),
): Promise<void> {
  const peaks = [0, 0, 0, 0];
  const run = evolve({
    problem,
    preset: "folino",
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
