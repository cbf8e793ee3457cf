// Each island sends migrants only when its own entropy has fallen by a tenth, and sends those least like its best.
import { filter } from "rxjs";
import { ant, defineMigrationRule, evolve, islands, phenotypicEntropy, ring, sendMostDistant } from "skerry";

const converging = defineMigrationRule({
  measures: [phenotypicEntropy()],
  holds: (now, before) => now.phenotypicEntropy < 0.9 * before.phenotypicEntropy,
});

const run = evolve({
  problem: ant(),
  preset: "folino",
  model: islands({ topology: ring(), migration: { every: 5, send: sendMostDistant(), when: converging } }),
  generations: 40,
  seed: 1,
});

run.events$
  .pipe(filter((event) => event.type === "migration"))
  .subscribe(({ generation, from, to, count }) =>
    console.log(`generation ${generation}: ${count} go from ${from} to ${to}`),
  );

console.log(`The best ant misses ${(await run.result).best.fitness} pellets.`);
