import { expect, test } from "vitest";
import { cellular, islands, panmictic } from "../../actors/experiment/models.ts";
import { InputError } from "../../core/input-error.ts";
import { ant, genotypes, greedy, parity, phenotypicTransitions, ring, star, tournament } from "../../parts.ts";
import { designOf, nameOf, plannedRunOf } from "../../studies/design/design.ts";
import { burke } from "../../studies/papers/burke.ts";
import { folino } from "../../studies/papers/folino.ts";

const settings = { problem: parity({ bits: 3 }), preset: "folino", population: 20 };
const names = (study) => designOf({ settings, ...study }).groups.map(nameOf);
const trialsOf = (design, group) => Array.from({ length: design.runs }, (_, run) => plannedRunOf(design, group, run));

test("crosses the factors, problem by problem", () => {
  expect(names({ vary: { elite: [0, 2], problem: [ant(), parity({ bits: 3 })] } })).toEqual([
    "ant, elite 0",
    "ant, elite 2",
    "parity3, elite 0",
    "parity3, elite 2",
  ]);
});

test("a nested setting is varied only in the models that have it, and leaves its neighbours alone", () => {
  const vary = { "model.migration.rate": [0.1, 0.5], model: [panmictic(), islands({ migration: { every: 3 } })] };
  const models = designOf({ settings, vary }).groups.map(({ setups }) => setups[0].settings.model);
  expect(models).toMatchObject([
    { kind: "panmictic" },
    { migration: { rate: 0.1, every: 3 } },
    { migration: { rate: 0.5, every: 3 } },
  ]);
});

test("a nested setting reaches the preset's model", () => {
  expect(names({ vary: { "model.topology": [ring(), star()] } })).toEqual(["parity3, ring", "parity3, star"]);
});

test("values without labels are called by what sets them apart", () => {
  expect(names({ vary: { selection: [2, 7].map((size) => tournament({ size })) } })).toEqual([
    "parity3, tournament size 2",
    "parity3, tournament size 7",
  ]);
  expect(names({ vary: { model: [cellular(), cellular({ replacement: greedy() })] } })).toEqual([
    "parity3, cellular replacement direct",
    "parity3, cellular replacement greedy",
  ]);
  expect(names({ vary: { problem: [ant(), ant({ steps: 600 })] } })).toEqual(["ant steps 400", "ant steps 600"]);
});

test("a measure of grids is taken only on grids", () => {
  const measures = [genotypes(), phenotypicTransitions()];
  const { groups } = designOf({ settings: { ...settings, measures }, vary: { model: [panmictic(), cellular()] } });
  expect(groups.map((group) => group.measures)).toEqual([["genotypes"], ["genotypes", "phenotypicTransitions"]]);
});

test.each([
  [2, ["5/0", "5/4"]],
  [3, ["5/0", "5/2", "5/4"]],
  [7, ["5/0", "5/1", "5/2", "5/3", "5/4", "6/0", "6/1"]],
])("%d runs over five steps", (runs, expected) => {
  const steps = [0, 1, 2, 3, 4].map((elite) => ({ elite }));
  const design = designOf({ settings: { ...settings, model: panmictic() }, variants: { a: { steps } }, runs, seed: 5 });
  expect(trialsOf(design, design.groups[0]).map(({ seed, settings }) => `${seed}/${settings.elite}`)).toEqual(expected);
});

test.each([
  [{ vary: { populaton: [10] } }, /varies populaton, but none of its runs/],
  [{ vary: { "model.migration.speed": [1] } }, /varies model.migration.speed/],
  [{ vary: { "problem.bits": [3, 4] } }, /vary the whole part/],
  [{ vary: { elite: [] } }, /vary.elite must have at least one value/],
  [{ vary: { elite: 3 } }, /vary.elite must be a list/],
  [{ vary: { elite: [1, 1] } }, /cannot be told apart/],
  [{ vary: { seed: [1, 2] } }, /seed must be left to the study/],
  [{ vary: { crossoverRate: [0.5, 2] } }, /in crossoverRate 2: crossoverRate must be a number from 0 to 1/],
  [{ vary: { elite: [1] }, variants: { a: { elite: 2 } } }, /both varied and set/],
  [{ settings: { ...settings, seconds: 5 } }, /give evaluations, not seconds/],
  [{ vary: { seconds: [1, 2] } }, /give evaluations, not seconds/],
  [{ settings: {} }, /problem must be a problem/],
  [{ target: { ant: 3 } }, /names "ant", but the problems are parity3/],
  [{ vary: { elite: [0, 1] }, runs: 1_000_000 }, /past the limit/],
  [{ vary: { elite: [...Array(40).keys()], generations: [...Array(40).keys()] } }, /limit of 1000 groups/],
])("refuses %j", (study, message) => {
  expect(() => names(study)).toThrow(InputError);
  expect(() => names(study)).toThrow(message);
});

test("burke is the paper's 450 runs", () => {
  const design = designOf(burke);
  expect(design.groups.length * design.runs).toBe(450);
  const [random, bySize, byRate] = design.groups.map((group) => trialsOf(design, group));
  const oneToFifty = Array.from({ length: 50 }, (_, index) => index + 1);
  expect(random.map(({ seed }) => seed)).toEqual(oneToFifty);
  expect(bySize.map(({ settings }) => settings.selection.size)).toEqual(oneToFifty);
  expect([0, 1, 2, 49].map((run) => byRate[run].settings.crossoverRate)).toEqual([1, 0.96, 0.94, 0]);
  expect(new Set([...bySize, ...byRate].map(({ seed }) => seed))).toEqual(new Set([1]));
});

test("folino is 1,200 runs that go on past a solution", () => {
  const { groups, runs } = designOf(folino);
  expect(groups.length * runs).toBe(1200);
  const sizes = groups.map(({ setups: [{ settings }] }) => `${settings.population} ${settings.earlyStop}`);
  expect([...new Set(sizes)]).toEqual(["1000 false", "500 false", "250 false"]);
});
