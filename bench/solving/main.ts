// How soon runs reach a solution. docs/auto.md has the figures, and the arguments that gave them.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { ant, type Experiment, multiplexer, type Problem, parity } from "skerry";
import { ABLATIONS, ablated } from "./ablation.ts";
import { HELD_OUT, TUNING } from "./problems.ts";
import { sharesByProgress } from "./shares.ts";
import { report, slowness, type Trials, together, trials } from "./trials.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "20" },
    seconds: { type: "string", default: "5" },
    evaluations: { type: "string" },
    preset: { type: "string", default: "auto" },
    /** The file of the Los Altos trail. */
    trail: { type: "string" },
    /** A pattern for the problems' names. */
    only: { type: "string", default: "" },
    /** A pattern for the rows of an ablation. */
    ideas: { type: "string", default: "" },
    /** Whether islands that lag behind breed fewer children. */
    shares: { type: "boolean", default: false },
  },
});

const trails = values.trail ? [ant({ trail: readFileSync(values.trail, "utf8"), steps: 3000 })] : [];
const SETS: Readonly<Record<string, readonly Problem[]>> = {
  targets: [ant(), multiplexer({ addressBits: 3 }), parity({ bits: 5 })],
  hard: [parity({ bits: 7 }), multiplexer({ addressBits: 4 }), ...trails],
  tuning: TUNING,
  "held-out": HELD_OUT,
  ablation: TUNING.filter(({ cases }) => cases),
  "ablation-parity5": [parity({ bits: 5 })],
  "ablation-blind": [ant(), ...TUNING.filter(({ cases }) => !cases)],
};

async function onEach(set: string, experimentOf: (problem: Problem) => Experiment, quiet = false): Promise<Trials> {
  const all: Trials[] = [];
  for (const problem of SETS[set].filter(({ name }) => new RegExp(values.only).test(name))) {
    const evaluations = values.evaluations === undefined ? undefined : Number(values.evaluations);
    all.push(await trials({ ...experimentOf(problem), evaluations }, Number(values.runs), Number(values.seconds)));
    if (!quiet) report(problem.name, all[all.length - 1]);
  }
  return together(all);
}

console.log(`Processor seconds are divided by ${slowness.toFixed(2)}, by the yardstick.`);
for (const set of positionals.length > 0 ? positionals : ["targets"]) {
  if (!(set in SETS)) throw new Error(`unknown set "${set}"; choose from ${Object.keys(SETS).join(", ")}`);
  if (set.startsWith("ablation")) {
    const blind = set === "ablation-blind";
    for (const [name, change] of Object.entries(ABLATIONS).filter(([name]) => new RegExp(values.ideas).test(name)))
      report(name, await onEach(set, (problem) => ablated(problem, change, blind), true));
  } else {
    const preset = values.preset as Experiment["preset"];
    const controllers = values.shares ? [sharesByProgress] : undefined;
    report(`all of ${set}`, await onEach(set, (problem) => ({ problem, preset, controllers })));
  }
}
