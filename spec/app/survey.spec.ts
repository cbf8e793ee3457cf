import { readFileSync } from "node:fs";
import { Command } from "commander";
import { describe, expect, it } from "vitest";
import { planOf } from "../../actors/experiment/plan.ts";
import { summarizeSettings } from "../../actors/experiment/settings-summary.ts";
import { addFlags } from "../../app/cli/add-flags.ts";
import { explain, withFullHelp } from "../../app/cli/flags/flag.ts";
import { experimentFlags, experimentFrom } from "../../app/cli/flags/problem.ts";
import { configurationOf } from "../../core/parts/part.ts";
import * as methods from "../../core/selection/parts.ts";
import { evolve } from "../../index.ts";
import { eventsOf, skerry } from "../command.ts";
import { collect } from "../runs.ts";

function command() {
  const run = new Command();
  for (const group of experimentFlags) addFlags(run, withFullHelp(group));
  return run;
}

async function experimentOf(line, preset = "folino") {
  const [problem, ...flags] = line.split(" ");
  return experimentFrom(
    problem,
    command()
      .parse(flags.includes("--preset") ? flags : ["--preset", preset, ...flags], { from: "user" })
      .opts(),
  );
}

it("stops early unless --no-early-stop is given", async () => {
  expect((await experimentOf("ant")).earlyStop).not.toBe(false);
  expect((await experimentOf("ant --no-early-stop")).earlyStop).toBe(false);
});

const selectionOf = async (flags) => configurationOf((await experimentOf(`ant ${flags}`)).selection);
const measuresOf = async (line) => (await experimentOf(line)).measures.map(({ name }) => name);

describe("--selection", () => {
  it("takes every method, by the names in its help", async () => {
    const { description } = command().options.find(({ long }) => long === "--selection");
    const names = description.replace(/.*: (?=.*\()| \(.*/g, "").split(", ");
    const kinds = await Promise.all(names.map(async (name) => (await selectionOf(`--selection ${name}`)).kind));
    expect(kinds.toSorted()).toEqual(Object.keys(methods).sort());
  });

  it("takes a method's options, and the size of the preset's tournament unless told another", async () => {
    const { options } = await selectionOf("--preset burke --selection Sharing:radius=0.5,distance=overlap");
    expect([options.size, options.radius, configurationOf(options.distance).kind]).toEqual([7, 0.5, "overlapDistance"]);
    expect((await selectionOf("--selection nsga2")).options.size).toBe(2);
    expect((await selectionOf("--selection nsga2 --tournament 3")).options.size).toBe(3);
  });
});

describe("the flags", () => {
  it("show the defaults that a run without them has", async () => {
    const settingsOf = async (flags) =>
      summarizeSettings(planOf(await experimentOf(`ant --seed 1 ${flags}`.trim(), "auto")));
    const defaults = command().options.flatMap(({ long, description }) => {
      const shown = /\(default: (\S+)\)$/.exec(description)?.[1];
      return shown && long !== "--functions" ? [`${long} ${shown}`] : [];
    });
    expect(defaults.length).toBeGreaterThan(15);
    for (const flag of defaults) {
      const model = /neighborhood|replacement/.test(flag) ? "--model cellular" : "--model islands";
      expect(await settingsOf(`${flag} ${model}`), flag).toEqual(await settingsOf(model));
    }
  });

  it.each([
    ["--islands 0", "--islands must be"],
    ["--migrate-every 0", "--migrate-every must be"],
    ["--migration-lag 0.5", "--migration-lag must be"],
    ["--mutation 2", "--mutation must be"],
    ["--initial-depth 0-3", "--initial-depth must be"],
    ["--grid 0x3", "--grid must be"],
    ["--steps 0", "--steps must be"],
    ["--selection sharing --tournament 0", "--tournament must be"],
    ["--stop-stagnant 0", "--stop-stagnant must be"],
    ["--stop-collapsed genotypes:2", "the share in --stop-collapsed must be"],
    ["--topology 0:99999", "a deme in --topology must be"],
  ])("are named in the library's complaint about %s", async (flags, start) => {
    const error = await experimentOf(`ant ${flags}`).catch((cause) => cause);
    expect(explain(error, experimentFlags).slice(0, start.length)).toBe(start);
  });

  it("give options to any part", async () => {
    const { model } = await experimentOf("ant --replacement probabilistic:temperature=2");
    expect(configurationOf(model.replacement).options).toEqual({ temperature: 2, cooling: 0.95 });
  });
});

describe("--measures all", () => {
  it.each(["ant", "parity4", "mux11", "quartic", "koza1"])("gives a number for each measure of %s", async (problem) => {
    for (const model of ["panmictic", "islands", "cellular"]) {
      // Without selection pressure, no population collapses into one in which a measure is undefined.
      const flags = `--model ${model} --tournament 1 --population 30 --generations 2 --seed 1 --measures all`;
      const run = evolve({ ...(await experimentOf(`${problem} ${flags}`)), threads: 1 });
      const events = collect(run.events$);
      const { measures } = await run.result;
      expect(Object.values(measures).filter(Number.isFinite)).toHaveLength(model === "cellular" ? 22 : 20);
      expect(events.filter(({ type }) => type === "notice")).toEqual([]);
    }
  });

  it("leaves out the measures of cases where there are too many to hold", async () => {
    const ofMux20 = await measuresOf("mux20 --measures all");
    const missing = (await measuresOf("mux6 --measures all")).filter((name) => !ofMux20.includes(name));
    expect(missing).toEqual(["behaviorCorrelation", "casesSolved"]);
  });
});

describe("the command", () => {
  it("prints its help without loading the engine", () => {
    const loaded = new Set(["launch.js", "main.js"]);
    for (const file of loaded) {
      for (const [, name] of readFileSync(`dist/${file}`, "utf8").matchAll(/^import .*"\.\/(.*)";$/gm))
        loaded.add(name);
    }
    expect(loaded.size).toBeGreaterThan(2);
    expect([...loaded].filter((name) => name.startsWith("engine"))).toEqual([]);
  });

  it("has the same help stored as its flags give", async () => {
    const [stored, live] = await Promise.all([skerry("run --help"), skerry("run ant --help")]);
    expect(stored.stdout).toContain("(default: 0.1)");
    expect(stored.stdout).toBe(live.stdout);
  });

  it("runs a method with mixed operators, schemas and lineage on threads", async () => {
    const flags =
      "--selection pygmies --crossover-kind size-fair --mutation 0.2 --mutation-kind point:3,hoist --population 50 " +
      "--generations 2 --threads 2 --measures root-ancestors --json";
    const { stdout } = await skerry([
      "run",
      "ant",
      ...flags.split(" "),
      "--schema",
      "(progn2 _ move)",
      "--schema",
      "_",
    ]);
    expect(eventsOf(stdout, "start")[0].settings).toMatchObject({
      selection: { kind: "pygmies" },
      crossover: { kind: "sizeFairCrossover" },
      mutation: { kind: "mixedMutation" },
    });
    expect(eventsOf(stdout, "generation")[0].measures).toEqual({
      rootAncestors: 50,
      schemaMatches: expect.any(Number),
      schemaMatches2: 50,
    });
  });

  it.each([
    ["--selection roulette", 'unknown selection "roulette"'],
    ["--selection sharing:2", "an option is written name=value"],
    ["--selection sharing:radius=wide", 'radius must be a number from 1e-9 to 1000000000, not "wide"'],
    ["--selection sharing:colour=1", "colour is not an option"],
    ["--selection focus:distance=far", 'unknown distance "far"'],
    ["--selection lexicase --tournament 3", "--tournament is not for lexicase"],
    ["--selection focus --elite 2", "--elite is not for focus"],
    ["--selection crowding --model cellular", "crowding needs a whole deme"],
    ["--mutation-kind point:0", "a weight is a number above 0"],
    ["--crossover-kind uniform", 'unknown kind of crossover "uniform"'],
    ["--preset burke --mutation-kind point", "--mutation-kind needs a --mutation rate above 0"],
    ["--schema jump", 'in which _ is any subtree: malformed program: unknown terminal "jump"'],
  ])("refuses %s", async (flags, message) => {
    await expect(experimentOf(`ant ${flags}`)).rejects.toThrow(message);
  });
});
