// Two threads against one. Two separate processes show how much of a second core this machine really gives.
import { scratchFolder } from "../command.ts";
import { LONG_RUNS, medianRound, secondsOf } from "../pairs.ts";
import { writeFriedman } from "../tables.ts";

const tableOf = (rows: number): string =>
  `${writeFriedman(scratchFolder(), rows)} --target y --functions +,-,*,/,sin,exp --max-size 60 --no-early-stop --seed 1`;
const table = tableOf(10_000);
const workloads = {
  ...LONG_RUNS,
  "a table on 8 islands": `${table} --islands 8 --population 4000 --generations 40`,
  "a table on a 50 × 40 grid": `${table} --grid 50x40 --generations 40`,
  "a table in one deme": `${table} --model panmictic --population 4000 --generations 40`,
  "200,000 rows in one deme": `${tableOf(200_000)} --model panmictic --population 500 --generations 15`,
};

for (const [name, args] of Object.entries(workloads)) {
  const alone = (): Promise<number> => secondsOf(`${args} --threads 1`);
  const [one, two, ...apart] = await medianRound(async () => [
    await alone(),
    await secondsOf(`${args} --threads 2`),
    ...(await Promise.all([alone(), alone()])),
  ]);
  const ceiling = one / apart[0] + one / apart[1];
  console.log(
    `${name}, ${one.toFixed(1)} s: two threads give ${(one / two).toFixed(2)}× (target 1.7×); two processes, ${ceiling.toFixed(2)}×`,
  );
}
