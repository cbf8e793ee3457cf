// Problems written with defineProblem against the same in DEAP, by processor time, at the burke preset's settings.
// PYTHON names an interpreter that has deap and numpy; RUNS and GENERATIONS make the benchmark shorter or longer.
import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { evolve, type Result } from "skerry";
import { parity5, regression, type Workload } from "../deap/problems.ts";

const PYTHON = process.env.PYTHON ?? "/usr/bin/python3";
const SCRIPT = fileURLToPath(new URL("../deap/run.py", import.meta.url));
const RUNS = Number(process.env.RUNS ?? 5);
const SIZE = { population: 500, generations: Number(process.env.GENERATIONS ?? 50) };
const TARGET = 10;
const WARM_UP_RUNS = 10;

/** Case by case, DEAP takes minutes on more than this, and numpy is the faster style by far. */
const MOST_PLAIN_CASES = 100;

interface Totals {
  readonly individuals: number;
  readonly nodes: number;
  readonly seconds: number;
}

/** Warm, like every other comparison. The time includes V8's compiler and collector threads. */
async function inSkerry({ problem }: Workload): Promise<Totals> {
  const run = (seed: number): Promise<Result> =>
    evolve({ problem, preset: "burke", ...SIZE, seed, earlyStop: false, threads: 1 }).result;
  for (let seed = RUNS + 1; seed <= RUNS + WARM_UP_RUNS; seed++) await run(seed);
  const start = process.cpuUsage();
  let [individuals, nodes] = [0, 0];
  for (let seed = 1; seed <= RUNS; seed++) {
    const result = await run(seed);
    individuals += result.individuals;
    nodes += result.nodes;
  }
  const { user, system } = process.cpuUsage(start);
  return { individuals, nodes, seconds: (user + system) / 1e6 };
}

function inDeap({ problem, cases }: Workload, style: string): Totals {
  const input = JSON.stringify({ problem: problem.name, style, cases, runs: RUNS, ...SIZE });
  return JSON.parse(execFileSync(PYTHON, [SCRIPT], { input, encoding: "utf8" }));
}

const rate = (totals: Totals, unit: "individuals" | "nodes"): number => totals[unit] / totals.seconds;

async function compare(workload: Workload): Promise<object[]> {
  const ours = await inSkerry(workload);
  const styles = workload.cases.length <= MOST_PLAIN_CASES ? ["plain", "numpy"] : ["numpy"];
  return styles.map((style) => {
    const theirs = inDeap(workload, style);
    const speedups = (["individuals", "nodes"] as const).map((unit) => rate(ours, unit) / rate(theirs, unit));
    return {
      problem: `${workload.problem.name}, ${workload.cases.length} cases`,
      "DEAP's style": style,
      "individuals/s": [ours, theirs].map((totals) => Math.round(rate(totals, "individuals"))).join(" : "),
      "mean size": [ours, theirs].map(({ nodes, individuals }) => Math.round(nodes / individuals)).join(" : "),
      "speed-up by individuals, by nodes": speedups.map((speedup) => `${speedup.toFixed(1)}×`).join(", "),
      target: `${TARGET}× ${Math.min(...speedups) >= TARGET ? "met" : "missed"}`,
    };
  });
}

if (spawnSync(PYTHON, ["-c", "import deap, numpy"]).status === 0) {
  const rows: object[] = [];
  for (const workload of [parity5(), regression(100), regression(1000)]) rows.push(...(await compare(workload)));
  console.log("Pairs are Skerry : DEAP.");
  console.table(rows);
} else {
  console.log(`Skipped: ${PYTHON} lacks deap or numpy. On Debian, install python3-deap; or set PYTHON.`);
}
