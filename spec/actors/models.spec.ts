import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  ant,
  cellular,
  direct,
  evolve,
  greedy,
  gridMeasures,
  islands,
  koza1,
  panmictic,
  paperMeasures,
  parity,
  probabilistic,
  quartic,
  score,
  tournament,
} from "../../index.ts";
import { seeds } from "../arbitraries.ts";
import { plainMeasures, plainNeighbors, sum } from "../plain-trees.ts";
import { collect, expectFigures, outcomeOf } from "../runs.ts";

const small = { problem: ant(), preset: "folino", population: 60, generations: 12, maxDepth: 8, seed: 1, threads: 1 };
const replacements = fc.constantFrom(direct(), greedy(), probabilistic());
const neighborhoods = fc.constantFrom("moore", "von-neumann");
const MODELS = [
  ["panmictic", panmictic(), paperMeasures()],
  ["islands", islands({ count: 3, migration: { every: 4 } }), paperMeasures()],
  ["cellular", cellular({ blocks: 3 }), [...paperMeasures(), ...gridMeasures()]],
];

describe.each(MODELS)("a %s run", (kind, model, measures) => {
  it("finds the same programs with measures on or off", async () => {
    for (const problem of [ant(), parity({ bits: 4 }), koza1()]) {
      const [on, off] = await Promise.all(
        [measures, []].map((list) => outcomeOf(evolve({ ...small, problem, model, measures: list }))),
      );
      expect([off.population, off.result.best, off.result.nodes]).toEqual([
        on.population,
        on.result.best,
        on.result.nodes,
      ]);
    }
  });

  it("reports the figures of the population that it holds", async () => {
    const run = evolve({ ...small, model, measures });
    const generations = collect(run.generations$);
    const result = await run.result;
    const population = result.population();
    const grid = kind === "cellular" && { width: 10, height: 6, neighborhood: "moore" };
    expectFigures(
      generations.at(-1).measures,
      plainMeasures(small.problem.primitives, population, result.best.program, { grid }),
    );
    expect(generations.map(({ generation }) => generation)).toEqual([...Array(13).keys()]);
    expect(generations.at(-1).best).toBe(Math.min(...population.map(({ fitness }) => fitness)));
    expect(generations.at(-1).meanSize).toBe(sum(population.map(({ program }) => program.size)) / 60);
    expect([result.individuals, result.nodes]).toEqual([
      13 * 60,
      Math.round(60 * sum(generations.map(({ meanSize }) => meanSize))),
    ]);
    for (const { program, fitness } of [...population, result.best])
      expect(score(small.problem, program)).toBe(fitness);
  });

  it("never loses its best under elitism, and stops at the first solution", async () => {
    const run = evolve({ problem: quartic(), preset: "folino", model, population: 300, seed: 1, threads: 1 });
    const generations = collect(run.generations$);
    const result = await run.result;
    const bests = generations.map(({ best }) => best);
    expect(bests).toEqual(bests.toSorted((a, b) => b - a));
    expect([result.ending, result.solved, bests.indexOf(0)]).toEqual(["solved", true, result.generation]);
  });
});

describe("a grid", () => {
  it("gives the same events and individuals however it is cut", async () => {
    const shapes = fc.tuple(fc.integer({ min: 2, max: 9 }), fc.integer({ min: 1, max: 7 }));
    await fc.assert(
      fc.asyncProperty(
        seeds,
        shapes,
        replacements,
        neighborhoods,
        fc.nat(),
        async (seed, grid, replacement, neighborhood, cut) => {
          const measures = [...paperMeasures(), ...gridMeasures()];
          const outcome = (blocks) =>
            outcomeOf(
              evolve({
                ...small,
                population: undefined,
                seed,
                measures,
                front: true,
                model: cellular({ grid, blocks, replacement, neighborhood }),
              }),
            );
          expect(await outcome(1 + (cut % (grid[0] * grid[1])))).toEqual(await outcome(1));
        },
      ),
      { numRuns: 25 },
    );
  });

  it("mates each cell with its fittest neighbour, and gives the cell the fitter child", async () => {
    // With children that are just their parents, every cell must take the better of itself and that neighbour.
    const swapNothing = () => (_, left, right) => [left, right];
    for (const neighborhood of ["moore", "von-neumann"]) {
      const options = {
        ...small,
        model: cellular({ neighborhood, blocks: 2 }),
        crossover: swapNothing,
        crossoverRate: 1,
      };
      const [before, after] = await Promise.all(
        [0, 1].map(async (generations) => (await evolve({ ...options, generations }).result).population()),
      );
      for (const { index, fitness, program } of after) {
        const around = plainNeighbors({ width: 10, height: 6, neighborhood }, index).map(
          (cell) => before[cell].fitness,
        );
        expect(fitness).toBe(Math.min(before[index].fitness, ...around));
        if (fitness === before[index].fitness) expect(program).toEqual(before[index].program);
      }
    }
  });

  it("shields exactly the cells that come before all their neighbours", async () => {
    const ruin = (forest) => () => forest.add(forest.primitives.terminalNamed("left"));
    const options = { ...small, model: cellular({ blocks: 4 }), mutation: ruin, mutationRate: 1 };
    const fitnessAt = async (settings) =>
      (await evolve({ ...options, ...settings }).result).population().map(({ fitness }) => fitness);
    const before = await fitnessAt({ generations: 0 });
    const leads = (cell) =>
      plainNeighbors({ width: 10, height: 6, neighborhood: "moore" }, cell).every(
        (other) => before[cell] < before[other] || (before[cell] === before[other] && cell < other),
      );
    expect(await fitnessAt({ generations: 1 })).toEqual(before.map((fitness, cell) => (leads(cell) ? fitness : 89)));
    expect(new Set(await fitnessAt({ generations: 1, elite: 0 }))).toEqual(new Set([89]));
  });
});

describe("islands", () => {
  it("are each measured against their own best", async () => {
    const run = evolve({ ...small, generations: 0, model: islands({ count: 3 }), measures: paperMeasures() });
    const events = collect(run.events$);
    const population = (await run.result).population();
    const demes = events.filter(({ type }) => type === "deme");
    expect(demes).toHaveLength(3);
    for (const { deme, measures } of demes) {
      const own = population.filter((individual) => individual.deme === deme);
      const [best] = own.toSorted((a, b) => a.fitness - b.fitness);
      expectFigures(measures, plainMeasures(small.problem.primitives, own, best.program));
    }
  });

  it("may have their own sizes and operators, and may be grids", async () => {
    const demes = [
      { population: 10, maxDepth: 3, selection: tournament({ size: 2 }) },
      { model: cellular({ grid: [4, 5] }) },
      {},
    ];
    const run = evolve({ ...small, model: islands({ demes, migration: { rate: 0 } }), measures: gridMeasures() });
    const events = collect(run.events$);
    const population = (await run.result).population();
    expect([0, 1, 2].map((deme) => population.filter((one) => one.deme === deme).length)).toEqual([10, 20, 30]);
    expect(Math.max(...population.slice(0, 10).map(({ program }) => program.depth))).toBeLessThanOrEqual(3);
    const last = events.filter(({ type }) => type === "deme").slice(-3);
    expect(last.map(({ measures }) => Number.isNaN(measures.phenotypicTransitions))).toEqual([true, false, true]);
  });
});

describe("an experiment", () => {
  it("may start from given programs", async () => {
    const initialPrograms = ["(if-food-ahead move right)", "move"];
    for (const model of [panmictic(), cellular({ blocks: 60 })]) {
      const population = (await evolve({ ...small, model, generations: 0, initialPrograms }).result).population();
      expect(population.slice(0, 2).map(({ program }) => String(program))).toEqual(initialPrograms);
    }
  });

  it("may maximize, and then shows the problem's own sign", async () => {
    const evaluator =
      (forest) =>
      ({ roots, fitness }) =>
        fitness.set(roots.map((root) => forest.size(root)));
    const run = evolve({
      ...small,
      problem: { name: "bulk", primitives: ant().primitives, maximize: true, goal: 300, evaluator },
      generations: 100,
    });
    const generations = collect(run.generations$);
    const { best, ending } = await run.result;
    expect([ending, best.fitness, generations.at(-1).best]).toEqual(["solved", best.program.size, best.program.size]);
    expect(generations.filter((event) => event.best >= 300)).toHaveLength(1);
  });

  it("may keep the whole run's front of size against fitness", async () => {
    const options = { ...small, generations: 4 };
    const all = await Promise.all(
      [0, 1, 2, 3, 4].map(async (generations) => (await evolve({ ...options, generations }).result).population()),
    );
    const bestUpTo = (points, size) =>
      Math.min(...points.filter(({ program }) => program.size <= size).map(({ fitness }) => fitness));
    const { front } = await evolve({ ...options, front: true }).result;
    for (let size = 1; size < 200; size++) expect(bestUpTo(front, size)).toBe(bestUpTo(all.flat(), size));
    expect(new Set(front.map(({ fitness }) => fitness)).size).toBe(front.length);
  });

  it.each([
    [{ population: 4 }, "population of 4 is too small for 5 islands"],
    [{ population: 61, model: cellular() }, "is prime"],
    [{ model: cellular({ grid: [5, 5] }) }, "population is 60, but the grid holds 25"],
    [{ model: cellular({ blocks: 61 }) }, "more than the grid's 60 cells"],
    [{ crossoverRate: 1.5 }, "crossoverRate must be a number from 0 to 1, not 1.5"],
    [{ crossoverRate: 0.8, mutationRate: 0.3 }, "add up to more than 1"],
    [{ elite: 12 }, "leaves no room for offspring in a deme of 12"],
    [{ initialDepth: [2, 9] }, "past the depth limit of 8"],
    [{ initialDepth: [2, 40], maxDepth: 40 }, "too large"],
    [{ initialPrograms: ["(move)"] }, 'cannot take program 1: malformed program: unknown function "move"'],
    [{ measures: gridMeasures() }, "needs the cellular model"],
    [{ measures: [...paperMeasures(), ...paperMeasures()] }, "lists genotypes twice"],
    [{ problem: ant }, "problem must be a problem, such as ant()"],
    [{ generation: 5 }, "generation is not an option"],
    [{ selection: tournament }, "selection must be"],
  ])("is refused at once when it cannot work: %#", (wrong, cause) => {
    expect(() => evolve({ ...small, ...wrong })).toThrow(cause);
  });
});
