import { execFileSync } from "node:child_process";
import { Command } from "commander";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { planOf } from "../../../actors/experiment/plan.ts";
import { addFlags } from "../../../app/cli/add-flags.ts";
import { commandLine } from "../../../app/cli/flags/flag.ts";
import { experimentFlags, experimentFrom } from "../../../app/cli/flags/problem.ts";
import { EXAMPLES } from "../../../app/playground/page/examples.ts";
import { inEffect, wordsFor } from "../../../app/playground/settings/field.ts";
import { fragmentOf, sidesOf, trialIn } from "../../../app/playground/settings/link.ts";
import { RUN_FIELDS } from "../../../app/playground/settings/run-fields.ts";
import {
  changeToPresetModel,
  check,
  experimentOf,
  usualValues,
} from "../../../app/playground/settings/run-settings.ts";
import { typeScriptOf } from "../../../app/playground/settings/typescript.ts";
import { configurationOf } from "../../../core/parts/part.ts";
import * as library from "../../../portable.ts";

const TYPED = {
  steps: ["50", "400"],
  population: ["24", "36"],
  generations: ["2"],
  islands: ["3", "4", "5"],
  topology: ["0:1,1:2", "0:0", "small-world:reach=1"],
  migrateEvery: ["1", "10"],
  migrationRate: ["0.25"],
  send: ["most-distant:distance=depth-weighted"],
  grid: ["6x4"],
  replacement: ["probabilistic:cooling=0.5"],
  selection: ["sharing:radius=2,size=3", "tournament:size=10"],
  mutationKind: ["point:3,hoist"],
  crossover: ["0.5"],
  mutation: ["0.25"],
  maxDepth: ["8"],
  maxSize: ["90"],
  initialDepth: ["2-3"],
  elite: ["0", "2"],
  controllers: ["restart-on-stagnation:generations=1", "mutate-on-collapse:share=0.9"],
  stopStagnant: ["1"],
  evaluations: ["100"],
  shrink: ["no"],
  earlyStop: ["no"],
  seed: ["1", "77"],
};
const valuesOf = ({ name, choices = [] }) => [...choices.map(({ value }) => value), ...(TYPED[name] ?? [])];
const byField = (arbitraryOf) => Object.fromEntries(RUN_FIELDS.map((field) => [field.name, arbitraryOf(field)]));
const typed = byField((field) => fc.constantFrom(...valuesOf(field)));
const anySettings = fc.record(typed, { requiredKeys: ["problem", "seed"] });

/** All that an experiment holds, with each part as its kind and options. */
const spelledOut = (experiment) =>
  JSON.parse(
    JSON.stringify(planOf(experiment).experiment, function (key, value) {
      const part = configurationOf(Object(this[key]));
      return part ? { kind: part.kind, options: part.options } : value;
    }),
  );

function experimentInModule(text) {
  const [, names, experiment] = /^import (\{.*?\}) from "skerry";\s+const run = (evolve\(.*\));\nconst/s.exec(text);
  return new Function(names, `return ${experiment}`)({ ...library, evolve: (given) => given });
}

describe("the code that is shown", () => {
  const eachChoice = RUN_FIELDS.flatMap((field) =>
    valuesOf(field).flatMap((value) => {
      const model = field.applies?.({ model: "cellular" }) ? "cellular" : "islands";
      const settings = { problem: "ant", seed: "1", preset: "folino", model, [field.name]: value };
      return check(settings).plan ? [[settings]] : [];
    }),
  );

  test("gives the page's experiment, as a command and as TypeScript, for every choice and their mixtures", async () => {
    const accepted = anySettings.filter((settings) => check(settings).plan !== undefined);
    const property = fc.asyncProperty(accepted, async (settings) => {
      const experiment = experimentOf(settings);
      const [, problem, ...words] = wordsFor(RUN_FIELDS, settings);
      const run = new Command().exitOverride();
      for (const group of experimentFlags) addFlags(run, group);
      const ofCommand = await experimentFrom(problem, run.parse(words, { from: "user" }).opts());
      expect(spelledOut(ofCommand)).toEqual(spelledOut(experiment));
      expect(spelledOut(experimentInModule(typeScriptOf(experiment)))).toEqual(spelledOut(experiment));
    });
    expect(eachChoice.length).toBeGreaterThan(100);
    await fc.assert(property, { examples: eachChoice, numRuns: eachChoice.length + 20 });
  });

  test("leaves out what is usual", () => {
    expect(
      typeScriptOf(experimentOf({ problem: "ant", seed: "1", model: "islands", topology: "ring", migrateEvery: "5" })),
    ).toMatchInlineSnapshot(`
        "import { ant, evolve, islands, paperMeasures, ring } from "skerry";

        const run = evolve({
          problem: ant(),
          seed: 1,
          model: islands({ topology: ring(), migration: { every: 5 } }),
          measures: paperMeasures(),
        });
        const { best } = await run.result;
        console.log(best.fitness, String(best.program));
        "
      `);
  });

  test.skipIf(process.platform === "win32")("keeps every word text for a shell", () => {
    const words = ["$(echo no)", "it's", "a b", "*", "`x`", "", "a\nb", "~", "\\", '"', "#", "é;"];
    const printed = execFileSync("sh", ["-c", `skerry() { printf '%s\\0' "$@"; }; ${commandLine(words)}`]);
    expect(String(printed).split("\0").slice(0, -1)).toEqual(words);
  });
});

describe("a link", () => {
  test("gives back both experiments", () => {
    const changes = fc.record(
      byField((field) => (field.name === "problem" ? typed.problem : fc.oneof(typed[field.name], fc.string()))),
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(anySettings, fc.option(changes, { nil: undefined }), (a, b) => {
        const { trial, unused } = trialIn(new URL(`http://localhost/#${fragmentOf({ a, b })}`).hash.slice(1));
        expect([sidesOf(trial), unused]).toEqual([sidesOf({ a, b }), []]);
      }),
    );
  });

  test("names what it sets in vain, such as a file", () => {
    const { trial, unused } = trialIn("problem=mux6&replay=log&trail=x&__proto__=1&b.nats=y&islands=8&steps=3");
    expect(unused).toEqual(["replay", "trail", "__proto__", "b.nats", "islands", "steps"]);
    expect(sidesOf(trial)).toEqual([{ problem: "mux6" }, { problem: "mux6" }]);
  });

  test("has code refused in every field, and beside that field", () => {
    const texts = ["examples/own-model.ts", "data:text/javascript,1", "(() => 1)()", "constructor", "__proto__", "1;x"];
    for (const { name, applies, role, choices } of RUN_FIELDS) {
      const model = applies?.({ model: "cellular" }) ? "cellular" : "islands";
      for (const text of role ? texts.flatMap((text) => [text, `${choices[0].value}:${text}=1`]) : texts) {
        expect(check({ problem: "ant", model, [name]: text }).refusal?.field, `${name}=${text}`).toBe(name);
      }
    }
  });

  test.each(EXAMPLES.filter(({ fragment }) => fragment !== "fit"))("runs the example $title", ({ fragment }) => {
    const { trial, unused } = trialIn(fragment);
    expect([unused, sidesOf(trial).flatMap((settings) => check(settings).refusal ?? [])]).toEqual([[], []]);
  });
});

test.each([
  [{ population: "0" }, "population", "Population must be a whole number from 1 to 2,000,000, not 0"],
  [{ population: "1,000" }, "population", "It must be a number."],
  [{ steps: "0" }, "steps", "Ant's steps must be a whole number"],
  [{ model: "islands", islands: "3", topology: "0:5" }, "topology", "names deme 5"],
  [{ model: "islands", migrationRate: "2" }, "migrationRate", "Migration rate must be a number from 0 to 1"],
  [{ model: "cellular", population: "101" }, "population", "is prime"],
  [{ selection: "sharing:radius=-1" }, "selection", "radius must be"],
  [{ crossover: "0.8", mutation: "0.8" }, "mutation", "1"],
  [{ mutation: "0", mutationKind: "point" }, "mutationKind", "Mutation needs"],
])("%j gets the library's message beside %s", (settings, field, message) => {
  expect(check({ problem: "ant", ...settings }).refusal).toEqual({ field, message: expect.stringContaining(message) });
});

test("what an empty field shows is what the run has", () => {
  const settings = { problem: "ant", seed: "1", preset: "folino", model: "islands" };
  const { plan } = check(settings);
  const shown = { ...usualValues(plan), controllers: "", stopStagnant: "", evaluations: "", ...settings };
  expect(Object.keys(inEffect(RUN_FIELDS, shown)).length).toBeGreaterThan(18);
  const numbers = ({ demes, generations, migration }) => [
    JSON.stringify(demes),
    generations,
    migration.every,
    migration.rate,
  ];
  expect(numbers(check(shown).plan)).toEqual(numbers(plan));
});

test.each(["auto", "folino"])("one change to the islands of %s leaves the other fields as they were", (preset) => {
  const settings = { problem: "ant", seed: "1", preset };
  const { plan } = check(settings);
  const changed = (change) => ({ ...settings, ...changeToPresetModel(plan, change) });
  const shown = usualValues(plan);
  const after = check(changed({ migrateEvery: "7" })).plan;
  expect(usualValues(after)).toEqual({ ...shown, migrateEvery: "7" });
  expect(after.migration.routes(7)).toEqual(plan.migration.routes(plan.migration.every));
  expect(check(changed({ islands: "2" })).plan.demes).toHaveLength(2);
});
