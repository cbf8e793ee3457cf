// Hears of stagnation and lost diversity while a run goes on, and lets a rule end it.
import { takeLast } from "rxjs";
import {
  ant,
  cellular,
  collapse,
  evolve,
  phenotypicEntropy,
  runningSpearman,
  stagnation,
  stopOnStagnation,
} from "skerry";

const entropy = phenotypicEntropy();
const run = evolve({
  problem: ant(),
  preset: "folino",
  model: cellular(),
  population: 400,
  measures: [entropy],
  stop: [stopOnStagnation({ generations: 30 })],
  seed: 1,
});

run.generations$
  .pipe(stagnation({ generations: 10 }))
  .subscribe(({ generation }) => console.log(`generation ${generation}: no new best for 10 generations`));
run.generations$
  .pipe(collapse({ measure: entropy, share: 0.5, generations: 3 }))
  .subscribe(({ generation }) => console.log(`generation ${generation}: entropy stays under half its peak`));
run.generations$
  .pipe(runningSpearman({ x: entropy, y: "meanSize", window: 15 }), takeLast(1))
  .subscribe(({ rho }) => console.log(`entropy and size at the end: rho = ${rho.toFixed(2)}`));

const { generation, ending, stoppedBy, best } = await run.result;
console.log(`${stoppedBy ?? ending} at generation ${generation}, with a best fitness of ${best.fitness}`);
