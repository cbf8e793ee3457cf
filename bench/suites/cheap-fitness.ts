// A cheap synchronous problem, which must pay nothing for awaited fitness, pools and the like.
// BASELINE names the folder of another build, such as the last release's, to time beside this one.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { medianRound } from "../pairs.ts";

const SCRIPT = fileURLToPath(new URL("../slow/cheap.mjs", import.meta.url));
const OWN = fileURLToPath(new URL("../..", import.meta.url));
const { BASELINE } = process.env;

/** In a process of its own, as two builds in one would share a heap. */
function secondsIn(folder: string, style: string): number {
  const entry = pathToFileURL(resolve(folder, "dist/index.js")).href;
  return Number(execFileSync(process.execPath, [SCRIPT, entry, style], { encoding: "utf8" }));
}

const rows: object[] = [];
for (const style of ["error", "simulate", "lazy"]) {
  const [own, baseline] = await medianRound(async () => [
    secondsIn(OWN, style),
    BASELINE ? secondsIn(BASELINE, style) : 1,
  ]);
  const compared = BASELINE && { "the baseline's": baseline.toFixed(2), ratio: `${(own / baseline).toFixed(2)}×` };
  rows.push({ style, seconds: own.toFixed(2), ...compared });
}
console.log("Five runs of 500 × 40, after one to warm up:");
console.table(rows);
