import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { FitData } from "skerry";
import { CORES, SECONDS, type Trial } from "./trials.ts";

const SCRIPT = fileURLToPath(new URL("rival.py", import.meta.url));

/** gplearn's predictions for the test rows after the same time on the same cores, and the size of its formula. */
export function gplearn(
  python: string,
  { training, test }: Trial,
  seed: number,
): { predictions: number[]; size: number } {
  const columns = ({ inputs }: FitData): number[][] => inputs.map(({ values }) => [...values]);
  const data = { inputs: columns(training), target: [...training.target.values], test: columns(test) };
  const input = JSON.stringify({ ...data, seed, seconds: SECONDS, cores: CORES });
  return JSON.parse(execFileSync(python, ["-W", "ignore", SCRIPT], { input, encoding: "utf8" }));
}
