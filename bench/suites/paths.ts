// The paths beside the headline: other models, measures, the library, start-up, the default placement and larger inputs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { evolve, panmictic, parity, Random } from "skerry";
import { COMMAND, type ResultLine, runResults, scratchFolder, total, withPreset } from "../command.ts";
import { writeFriedman } from "../tables.ts";

const folder = scratchFolder();
const table = (rows: number): string => `${writeFriedman(folder, rows)} --target y --population 1000 --generations 20`;
const plain = "--threads 1 --no-early-stop --seed 1";

/** Seconds for one unit of work, leaving out the first quarter of the runs as warm-up. */
async function cost(args: string, runs: number, unit: keyof ResultLine = "evaluations"): Promise<number> {
  const results = (await runResults(`${args} ${plain} --runs ${runs}`)).slice(runs >> 2);
  return total(results, "seconds") / total(results, unit);
}

const times = (ratio: number): string => `${ratio.toFixed(2)}×`;

const PROBLEMS: [name: string, args: string, runs: number, measureTarget: number][] = [
  ["parity5", "parity5 --generations 50", 80, 60],
  ["ant", "ant --generations 50", 24, 30],
  ["table", table(10_000), 8, 30],
];
for (const [name, args, runs, measureTarget] of PROBLEMS) {
  const base = await cost(`${args} --model panmictic --measures none`, runs);
  const measured = await cost(`${args} --model panmictic --measures papers`, runs);
  const islands = await cost(`${args} --model islands --measures none`, runs);
  const grid = await cost(`${args} --model cellular --measures none`, runs);
  console.log(
    `${name}: an evaluation costs ${times(islands / base)} panmictic's on islands, ${times(grid / base)} on a grid (target 1.3×)`,
  );
  console.log(
    `${name}: the papers' measures add ${(100 * (measured / base - 1)).toFixed(0)}% (target ${measureTarget}%)`,
  );
}

const library: ResultLine[] = [];
for (let seed = 1; seed <= 80; seed++) {
  library.push(
    await evolve({
      problem: parity({ bits: 5 }),
      preset: "folino",
      model: panmictic(),
      generations: 50,
      earlyStop: false,
      threads: 1,
      seed,
    }).result,
  );
}
const command = await cost("parity5 --generations 50 --model panmictic --measures none", 80);
console.log(
  `the library takes ${times(total(library.slice(20), "seconds") / total(library.slice(20), "evaluations") / command)} the command's time`,
);

/** Milliseconds from starting the command to its first line that matches, or else to its end. */
async function millisecondsTo(args: string, line?: RegExp): Promise<number> {
  const started = performance.now();
  const child = spawn(process.execPath, [COMMAND, ...args.split(" ")], { stdio: ["ignore", "pipe", "ignore"] });
  const closed = once(child, "close");
  for await (const text of createInterface(child.stdout)) if (line?.test(text)) break;
  const elapsed = performance.now() - started;
  child.kill("SIGKILL");
  await closed;
  return elapsed;
}

for (const [args, line, target] of [
  ["--help", undefined, 150],
  ["run ant --json", /"type":"generation"/, 300],
  ["run quartic --json", /"type":"generation"/, 300],
] as const) {
  const samples: number[] = [];
  while (samples.length < 7) samples.push(await millisecondsTo(args, line));
  console.log(
    `skerry ${args}: ${samples.sort((a, b) => a - b)[3].toFixed(0)} ms to ${line ? "the first generation" : "the end"} (target ${target})`,
  );
}

for (const args of [
  "parity5 --generations 30",
  "ant",
  "ant --grid 80x80 --generations 100",
  "parity5 --preset burke --runs 100",
]) {
  const wall = (placement: string): Promise<number> =>
    millisecondsTo(`run ${withPreset(args).join(" ")} --no-early-stop --seed 1${placement}`);
  const [chosen, one, two] = [await wall(""), await wall(" --threads 1"), await wall(" --threads 2")];
  console.log(
    `${args}: the default placement takes ${times(chosen / Math.min(one, two))} the better of one and two threads`,
  );
}

const none = "--measures none --model panmictic";
const SCALINGS: [name: string, small: string, large: string, runs: number, growth?: number][] = [
  [
    "the population (parity5)",
    `parity5 --generations 50 ${none}`,
    `parity5 --generations 50 --population 5000 ${none}`,
    40,
  ],
  ["the population (ant)", `ant --generations 50 ${none}`, `ant --generations 50 --population 10000 ${none}`, 24],
  ["the demes (ant)", "ant --generations 50 --islands 5", "ant --generations 50 --islands 50 --population 10000", 16],
  ["the rows", `${table(5000)} ${none}`, `${table(50_000)} ${none}`, 4, 10],
];
for (const [name, small, large, runs, growth = 1] of SCALINGS) {
  const ratio = (await cost(large, 4)) / growth / (await cost(small, runs));
  console.log(`ten times ${name}: a unit of work costs ${times(ratio)} (target 2×)`);
}

/** A winding trail with gaps on a 100 × 100 torus. */
function writeLongTrail(): string {
  const random = new Random({ seed: 1, purpose: "trail" });
  const rows = Array.from({ length: 100 }, () => Array<string>(100).fill("."));
  for (let step = 0, x = 0, y = 0, down = false; step < 190; step++) {
    if (random.chance(0.15)) down = !down;
    [x, y] = down ? [x, (y + 1) % 100] : [(x + 1) % 100, y];
    if (random.chance(0.85)) rows[y][x] = "#";
  }
  writeFileSync(join(folder, "trail.txt"), rows.map((row) => row.join("")).join("\n"));
  return join(folder, "trail.txt");
}

for (const [name, args] of Object.entries({
  parity12: "parity12",
  mux20: "mux20",
  "a 100 × 100 trail": `ant --steps 3000 --trail ${writeLongTrail()}`,
})) {
  console.log(
    `${name}, with the defaults: ${Math.round(1 / (await cost(`${args} --generations 50`, 4, "individuals"))).toLocaleString("en")} individuals/s`,
  );
}
