// How many laws of a list `fit` recovers with its defaults:
//   npx tsx bench/fit/recovery.ts LIST.jsonl [--noise 0.01] [--seed N] [--only 0,4,7] [--every N]
// Every third law is held out of all tuning, and counted apart.
import { parseArgs } from "node:util";
import { fit } from "skerry";
import { hasTrueForm, isRecovered, lawsIn, rowsOf } from "./law-list.ts";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  options: { noise: text, seed: text, only: text, every: text },
  allowPositionals: true,
});
const [noise, seed, every] = [Number(values.noise ?? 0), Number(values.seed ?? 1), Number(values.every ?? 1)];
const only = values.only?.split(",").map(Number);

const outcomes: { isHeldOut: boolean; isFound: boolean; seconds: number }[] = [];
for (const [index, law] of lawsIn(positionals[0]).entries()) {
  if (index % every !== 0 || only?.includes(index) === false) continue;
  const data = rowsOf(law, seed, { noise });
  const before = process.cpuUsage();
  const { formula, ending } = await fit(data, { seed, threads: 1 });
  const { user, system } = process.cpuUsage(before);
  const [seconds, isFound] = [(user + system) / 1e6, (noise > 0 ? hasTrueForm : isRecovered)(formula, law, seed)];
  outcomes.push({ isHeldOut: index % 3 === 2, isFound, seconds });
  console.log(
    `${isFound ? "found " : "MISSED"} ${index} ${law.name}, ${seconds.toFixed(1)} s, ${ending}: ${formula.expression}`,
  );
}
for (const isHeldOut of [false, true]) {
  const part = outcomes.filter((outcome) => outcome.isHeldOut === isHeldOut);
  const seconds = (part.reduce((sum, outcome) => sum + outcome.seconds, 0) / part.length).toFixed(1);
  const found = part.filter(({ isFound }) => isFound).length;
  if (part.length > 0)
    console.log(
      `${isHeldOut ? "held out" : "tuned on"}: ${found} of ${part.length}, in ${seconds} processor seconds each`,
    );
}
