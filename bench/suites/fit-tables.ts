// Test R² on three public tables, beside gplearn's at equal time. It takes 5 minutes, or 11 with gplearn.
import { fit } from "skerry";
import { summarize } from "../../metrics/statistics/summary.ts";
import { gplearn } from "../fit/gplearn.ts";
import { CORES, predictionsOf, publicTable, rSquared, SECONDS, TABLES, tableTrial } from "../fit/trials.ts";

const {
  FIT_TABLES: folder,
  GPLEARN_PYTHON: python,
  FIT_SPLITS: splits = 10,
  GPLEARN_SPLITS: rivalSplits = splits,
} = process.env;

function summary(outcomes: readonly { r2: number; size: number }[]): string {
  const scores = outcomes.map(({ r2 }) => r2);
  const median = (values: number[]): number => summarize(values).quartiles.value;
  const range = `${Math.min(...scores).toFixed(4)} to ${Math.max(...scores).toFixed(4)}`;
  return `median test R² ${median(scores).toFixed(4)} (${range}), median size ${median(outcomes.map(({ size }) => size))}`;
}

if (!python) {
  console.log(
    "gplearn is left out: `micromamba create -p ENV -c conda-forge gplearn`, then set GPLEARN_PYTHON=ENV/bin/python",
  );
}
for (const [name, { goal, doi }] of Object.entries(TABLES)) {
  const data = await publicTable(folder, name);
  if (!data) {
    const how = `save it as ${name}.csv with a header and the target last, and name its folder in FIT_TABLES`;
    console.log(`${name} is left out: get it from UCI at https://doi.org/${doi}, ${how}`);
    continue;
  }
  const [ours, theirs]: { r2: number; size: number }[][] = [[], []];
  for (let seed = 1; seed <= Number(splits); seed++) {
    const trial = tableTrial(data, seed);
    const { formula, size } = await fit(trial.training, { seed, seconds: SECONDS, threads: CORES });
    ours.push({ r2: rSquared(predictionsOf(formula, trial.test), trial.test), size });
    const rival = python && seed <= Number(rivalSplits) && gplearn(python, trial, seed);
    if (rival) theirs.push({ r2: rSquared(rival.predictions, trial.test), size: rival.size });
  }
  console.log(
    `${name}, ${splits} splits of ${SECONDS} s: ${summary(ours)} (target: at least ${goal}, at most 50 nodes)`,
  );
  if (python) console.log(`  gplearn, ${theirs.length} splits: ${summary(theirs)}`);
}
