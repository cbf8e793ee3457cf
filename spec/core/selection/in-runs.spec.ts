import { describe, expect, it } from "vitest";
import * as methods from "../../../core/selection/parts.ts";
import { ant, cellular, evolve, islands, koza1, nodeTags, panmictic, parity, resume } from "../../../index.ts";
import { generationsOf } from "../../arbitraries.ts";
import { scratchFolder } from "../../command.ts";
import { outcomeOf } from "../../runs.ts";

const NEED_A_DEME = ["crowding", "focus", "nsga2", "pygmies"];

/** Koza's regression, with another fitness. */
function rescored(change) {
  const problem = koza1();
  const evaluator = (forest, seed) => {
    const evaluate = problem.evaluator(forest, seed);
    return (batch) => {
      evaluate(batch);
      batch.fitness.set(batch.fitness.map(change));
    };
  };
  return { ...problem, evaluator };
}

const programsOf = async (run) => (await outcomeOf(run)).population;

describe.each(Object.entries(methods))("%s", (name, create) => {
  const selection = create();
  const small = { preset: "folino", selection, population: 48, generations: 8, seed: 1, earlyStop: false, threads: 1 };

  it("breeds the same programs when nodes carry tags, and when resumed", async () => {
    const experiment = {
      ...small,
      problem: ant({ steps: 100 }),
      model: islands({ count: 2, migration: { every: 3 } }),
    };
    const checkpoint = scratchFolder();
    const interrupted = evolve({ ...experiment, measures: [nodeTags()], checkpoint });
    interrupted.generations$.subscribe(({ generation }) => generation === 4 && interrupted.abort());
    await interrupted.result;
    expect(await programsOf(await resume(checkpoint, { threads: 1 }))).toEqual(await programsOf(evolve(experiment)));
  });

  if (NEED_A_DEME.includes(name)) {
    it("is refused on a grid, by name", () => {
      expect(() => evolve({ ...small, problem: ant(), model: cellular() })).toThrow(`${name} needs a whole deme`);
    });
  } else {
    it("breeds the same programs however a grid is cut", async () => {
      const cutInto = (blocks) => evolve({ ...small, problem: parity({ bits: 6 }), model: cellular({ blocks }) });
      expect(await programsOf(cutInto(3))).toEqual(await programsOf(cutInto(1)));
    });
  }

  it("improves on a negative fitness, among invalid programs", () => {
    const problem = rescored((error) => (error > 30 ? Number.NaN : error - 100));
    const bests = Array.from(generationsOf(problem, { selection, generations: 25, elite: 0 }), ({ fitness }) =>
      Math.min(...fitness),
    );
    expect(Math.min(...bests)).toBeLessThan(bests[0]);
  });

  it("runs a deme of one, and one in which all are invalid", async () => {
    const tiny = { ...small, model: panmictic(), elite: 0 };
    expect(await programsOf(evolve({ ...tiny, problem: koza1(), population: 1 }))).toHaveLength(1);
    expect(await programsOf(evolve({ ...tiny, problem: rescored(() => Number.NaN), population: 7 }))).toHaveLength(7);
  });
});
