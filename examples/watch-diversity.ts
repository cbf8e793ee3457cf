// Reads a run generation by generation. The run waits for the loop, so nothing is missed.
import { cellular, editDistance2, evolve, greedy, parity, phenotypicTransitions } from "skerry";

const run = evolve({
  problem: parity({ bits: 4 }),
  preset: "folino",
  model: cellular({ replacement: greedy() }),
  measures: [phenotypicTransitions(), editDistance2()],
  generations: 40,
  seed: 1,
});

for await (const { generation, best, measures } of run) {
  const borders = "█".repeat(Math.round(40 * measures.phenotypicTransitions)).padEnd(40, "·");
  console.log(
    String(generation).padStart(3),
    borders,
    `best ${best}, distance to it ${measures.editDistance2.toFixed(2)}`,
  );
}
