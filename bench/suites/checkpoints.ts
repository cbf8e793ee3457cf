// What saving every few seconds costs a run.
import { join } from "node:path";
import { scratchFolder } from "../command.ts";
import { LONG_RUNS, medianRound, secondsOf } from "../pairs.ts";

const folder = scratchFolder();
for (const [index, [name, args]] of Object.entries(LONG_RUNS).entries()) {
  const [saving, plain] = await medianRound(async (repeat) => [
    await secondsOf(`${args} --threads 1 --checkpoint ${join(folder, `${index}-${repeat}`)}`),
    await secondsOf(`${args} --threads 1`),
  ]);
  console.log(`${name}: checkpoints cost ${(100 * (saving / plain - 1)).toFixed(1)}% (target under 5%)`);
}
