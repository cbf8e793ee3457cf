// How many of twenty physical laws `fit` recovers from noise-free rows.
import { fit } from "skerry";
import { LAWS } from "../fit/laws.ts";
import { CORES, lawTrial, predictionsOf, rSquared, SECONDS } from "../fit/trials.ts";

const SEED = 1;

let recovered = 0;
for (const law of LAWS) {
  const { training, test } = lawTrial(law, SEED);
  const startedAt = performance.now();
  const { formula } = await fit(training, { seed: SEED, seconds: SECONDS, threads: CORES });
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  const holds = rSquared(predictionsOf(formula, test), test) > 0.999999;
  if (holds) recovered++;
  console.log(`${holds ? "recovered" : "MISSED   "} ${law.name}, ${seconds} s: ${formula.expression}`);
}
console.log(`\n${recovered} of ${LAWS.length} have R² above 0.999999 outside the training range (target: at least 15)`);
