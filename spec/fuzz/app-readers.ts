import { Command, CommanderError } from "commander";
import { planOf } from "../../actors/experiment/plan.ts";
import { addFlags } from "../../app/cli/add-flags.ts";
import { searchFlags } from "../../app/cli/flags/fit.ts";
import { explain, optionsFrom } from "../../app/cli/flags/flag.ts";
import { placementFrom } from "../../app/cli/flags/placement.ts";
import { experimentFrom } from "../../app/cli/flags/problem.ts";
import { COMMANDS, syntaxOf } from "../../app/cli/usage.ts";
import { Controls } from "../../app/dashboard/controls.ts";
import { fragmentOf, sidesOf, trialIn } from "../../app/playground/settings/link.ts";
import { check, runCommandLine, usualValues } from "../../app/playground/settings/run-settings.ts";
import { checkedFitOptions } from "../../fit/options.ts";
import { evolve, InputError, islands, koza1 } from "../../index.ts";
import { parseAddress } from "../../platform/nats/address.ts";
import { damagedData, damagedText } from "./damage.ts";

const RUNS = [
  "--preset folino --population 40 --generations 5 --seed 1 --steps 600 --initial-depth 2-4 --max-depth 8 --elite 1",
  "--model islands --islands 3 --topology 0:1,1:2 --migrate-every 2 --migration-rate 0.1 --measures genotypes,variety",
  "--model cellular --grid 4x4 --blocks 2 --replacement probabilistic:temperature=1,cooling=0.9 --threads 2",
  "--selection sharing:radius=2 --mutation-kind point:3,hoist --crossover 0.5 --schema _ --evaluations 100",
];
const FITS = [
  "--target y --ignore a,b --units v=m/s,t=s --start x --functions +,*,log --hold-out 0.2 --max-size 20 --loss auto",
];

const BY_HAND = [
  { type: "restart", deme: 1 },
  { type: "set", deme: 0, options: { crossoverRate: 0.5, mutationRate: 0.2 } },
  { type: "inject", programs: ["(+ x (* x x))", "x"] },
];
const LOGGED = [
  { type: "set", options: { maxDepth: 5, elite: 1, selection: { $part: "tournament", options: { size: 2 } } } },
  { type: "rewire", topology: { $part: "edgeList", options: { edges: [[0, 1]] } } },
  { type: "migration", options: { every: 1, rate: 0.5 } },
  { type: "stop", reason: "enough" },
];

/** Has a small run obey whatever `send` gives it. */
async function steered(send) {
  const small = { preset: "folino", population: 8, generations: 2, initialDepth: [1, 3], earlyStop: false, seed: 1 };
  const run = evolve({ problem: koza1(), model: islands({ count: 2 }), threads: 1, ...small });
  try {
    send(run);
  } catch (error) {
    run.abort();
    await run.result.catch(() => {});
    throw error;
  }
  await run.result;
}

const asJson = (data) => JSON.parse(JSON.stringify(data) ?? "null");

/** Reads a command's flags as far as its options. Nothing is started, and no file or address in them is opened. */
async function flagReader(usage, samples, use) {
  const { groups } = await syntaxOf(COMMANDS[usage]);
  async function read(line) {
    const command = new Command().exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
    for (const group of groups) addFlags(command, group);
    try {
      await use(
        command
          .parse(
            line.split(/ (?=-)/).flatMap((flag) => flag.split(/ (.*)/s, 2)),
            { from: "user" },
          )
          .opts(),
      );
    } catch (error) {
      if (error instanceof InputError) explain(error, groups);
      throw error instanceof CommanderError ? new InputError(error.message) : error;
    }
  }
  return { inputs: damagedText(samples), read };
}

export const appReaders = {
  "flags of run": () =>
    flagReader("run <problem>", RUNS, async (flags) => {
      placementFrom(flags);
      planOf(await experimentFrom("ant", { ...flags, trail: undefined }));
    }),

  "flags of fit": () => flagReader("fit <table>", FITS, (flags) => checkedFitOptions(optionsFrom(searchFlags, flags))),

  "NATS addresses": () => ({
    inputs: damagedText(["nats://ann:p%40ss@hub:4222, tls://[::1]:5000/", "token@a,b:2"]),
    read: parseAddress,
  }),

  "playground links": () => ({
    inputs: damagedText([
      "problem=parity5&seed=1&model=islands&islands=3&topology=0:1,1:2&b.topology=star&selection=sharing:radius=2",
      "problem=ant&steps=600&preset=folino&model=cellular&grid=4x4&initial-depth=2-4&mutation-kind=point:3,hoist&b",
    ]),
    read(fragment) {
      const { trial } = trialIn(fragment);
      fragmentOf(trial);
      for (const settings of sidesOf(trial)) {
        const { plan, refusal } = check(settings);
        if (refusal) throw new InputError(refusal.message);
        usualValues(plan);
        runCommandLine(settings);
      }
    },
  }),

  "the dashboard's commands": () => ({
    inputs: damagedData(BY_HAND).map(asJson),
    read: (command) =>
      steered((run) => {
        const controls = new Controls({ paused: false }, () => {});
        controls.watch(run, () => {});
        controls.apply({ type: "command", command });
      }),
  }),

  "logged commands": () => ({
    inputs: damagedData(LOGGED).map(asJson),
    read: (command) =>
      steered((run) => {
        const { refused } = run.send(command);
        if (refused) throw new InputError(refused);
      }),
  }),
};
