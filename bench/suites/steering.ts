// What steering costs: a controller that only watches, and one that sends a command in every generation.
import { ant, type Controller, defineController, evolve, islands } from "skerry";
import { medianRound } from "../pairs.ts";

const watching = defineController({ react: () => undefined });
const busy = defineController({ react: (_, __, send) => void send({ type: "migration", options: { every: 10 } }) });

const rows: object[] = [];
for (const population of [1000, 10_000]) {
  for (const threads of [1, 2]) {
    const settings = {
      problem: ant(),
      preset: "folino",
      model: islands({ count: 8 }),
      generations: 60,
      earlyStop: false,
      seed: 1,
    } as const;
    const secondsWith = async (...controllers: Controller[]): Promise<number> =>
      (await evolve({ ...settings, population, threads, controllers }).result).seconds;
    const [steered, plain, watched] = await medianRound(async () => [
      await secondsWith(busy),
      await secondsWith(),
      await secondsWith(watching),
    ]);
    rows.push({
      population,
      threads,
      seconds: plain.toFixed(2),
      watching: `${(watched / plain).toFixed(2)}×`,
      "a command each generation": `${(steered / plain).toFixed(2)}×`,
    });
  }
}
console.table(rows);
