// A fitness that only waits. Each call on a worker adds its start and its length to the file that CALLS names.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isMainThread } from "node:worker_threads";
import { defineExperiment, defineProblem } from "skerry";

export default defineExperiment({
  problem: defineProblem({
    terminals: { x: (x: number) => x, one: () => 1 },
    functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b },
    concurrency: 2,
    async simulate(run) {
      // What was asked for, so that a timer that fires late on a busy machine counts against the efficiency.
      const ms = 100 + Math.floor(200 * Math.random());
      if (!isMainThread) appendFileSync(String(process.env.CALLS), `${Date.now()} ${ms}\n`);
      await sleep(ms);
      return Math.abs(run(0.5) - 0.1) + Math.abs(run(2) - 7.5);
    },
  }),
  preset: "folino",
  population: 2000,
  generations: 3,
  earlyStop: false,
  seed: 1,
});
