import { join } from "node:path";
import { expect, it } from "vitest";
import {
  ant,
  cellular,
  columnOf,
  defineMeasure,
  defineModel,
  evolve,
  loadExperiment,
  mean,
  mergeTallies,
  resume,
  tally,
} from "../../dist/index.js";
import { scratchFolder } from "../command.ts";
import { outcomeOf } from "../runs.ts";

it("gives a breeder with state and a column one result in process, on threads and through a resume", async () => {
  const experiment = { ...(await loadExperiment("examples/own-model.ts")), seed: 1, earlyStop: false };
  const expected = await outcomeOf(evolve({ ...experiment, threads: 1 }));
  expect(expected.population).toHaveLength(212);
  expect(await outcomeOf(evolve({ ...experiment, threads: 2 }))).toEqual(expected);

  const checkpoint = join(scratchFolder(), "saved");
  const first = evolve({ ...experiment, threads: 1, checkpoint });
  first.generations$.subscribe(({ generation }) => generation === 13 && first.abort());
  await first.result;
  const { result, population } = await outcomeOf(await resume(checkpoint));
  expect([result, population]).toEqual([expected.result, expected.population]);
});

it.each([1, 3])("carries a declared column across the borders of %i block(s)", async (blocks) => {
  const depth = { name: "depth", first: () => 0, inherit: (parent, mate = parent) => 1 + Math.min(parent, mate) };
  const meanDepth = defineMeasure({
    name: "meanDepth",
    meaning: "How many generations of descent lie behind an individual",
    columns: [depth],
    summarize: (census) => tally(columnOf(census, "depth")),
    merge: mergeTallies,
    value: mean,
  });
  const settings = { preset: "folino", population: 36, generations: 6, elite: 0, seed: 1 };
  const { measures } = await evolve({ ...settings, problem: ant(), model: cellular({ blocks }), measures: [meanDepth] })
    .result;
  expect(measures.meanDepth).toBe(6);
});

it("refuses a breeder that keeps nobody", async () => {
  const breeder = ({ forest }) => ({
    seed: () => ({ roots: Int32Array.of(forest.add(5)), survivors: () => ({ forest, roots: [], fitness: [] }) }),
  });
  const run = evolve({ problem: ant(), preset: "folino", model: defineModel({ name: "empty", breeder }) });
  await expect(run.result).rejects.toThrow("must keep at least one individual");
});
