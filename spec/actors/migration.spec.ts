import { describe, expect, it } from "vitest";
import { createRouter } from "../../core/migration/topology.ts";
import { Forest } from "../../core/program/forest.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import * as skerry from "../../index.ts";
import { mixedPrimitives } from "../plain-trees.ts";
import { collect } from "../runs.ts";

const { ant, complete, edgeList, evolve, islands, ring, Random } = skerry;
const small = { problem: ant(), preset: "folino", population: 60, generations: 9, seed: 1, threads: 1 };
const targets = (topology, count, epoch = 0, seed = 1) => createRouter(topology, count, seed)(epoch).targets;

async function migrationsOf(options, experiment = {}) {
  const run = evolve({ ...small, model: islands({ count: 3, ...options }), ...experiment });
  const events = collect(run.events$);
  const result = await run.result;
  return { events, migrations: events.filter(({ type }) => type === "migration"), population: result.population() };
}

describe("topologies", () => {
  it.each([
    ["ring", ring(), [[1], [2], [0]]],
    [
      "two-way ring",
      skerry.twoWayRing(),
      [
        [1, 3],
        [0, 2],
        [1, 3],
        [0, 2],
      ],
    ],
    ["star", skerry.star(), [[1, 2], [0], [0]]],
    [
      "complete",
      complete(),
      [
        [1, 2],
        [0, 2],
        [0, 1],
      ],
    ],
    [
      "torus",
      skerry.torus(),
      [
        [1, 2, 3],
        [0, 2, 4],
        [0, 1, 5],
        [0, 4, 5],
        [1, 3, 5],
        [2, 3, 4],
      ],
    ],
    ["hypercube", skerry.hypercube(), [[1, 2, 4], [0, 3], [0, 3], [1, 2], [0]]],
    [
      "edge list",
      edgeList({
        edges: [
          [0, 2],
          [0, 1],
          [2, 2],
        ],
      }),
      [[1, 2], [], []],
    ],
    ["union", skerry.union({ of: [ring(), skerry.star()] }), [[1, 2], [0, 2], [0]]],
    ["nested", skerry.nested({ groups: 2, within: ring(), between: complete() }), [[1, 3], [2], [0], [0, 4], [5], [3]]],
    [
      "unrewired small world",
      skerry.smallWorld({ reach: 1, rewiring: 0 }),
      [
        [1, 3],
        [0, 2],
        [1, 3],
        [0, 2],
      ],
    ],
    ["lone deme", skerry.randomTopology(), [[]]],
  ])("%s links the demes that it should", (_, topology, expected) => {
    expect(targets(topology, expected.length)).toEqual(expected);
  });

  it("random picks one other deme afresh in each epoch, and a small world stays as its seed made it", () => {
    const picks = Array.from({ length: 200 }, (_, epoch) => String(targets(skerry.randomTopology(), 4, epoch)[1]));
    expect(new Set(picks)).toEqual(new Set(["0", "2", "3"]));
    const world = skerry.smallWorld({ rewiring: 0.5 });
    expect(targets(world, 20, 5)).toEqual(targets(world, 20, 0));
    expect(targets(world, 20, 0, 2)).not.toEqual(targets(world, 20, 0));
  });

  it("may change by epoch", async () => {
    const { migrations } = await migrationsOf({
      topology: ({ deme, epoch }) => (deme === 0 ? [1 + (epoch % 2)] : []),
      migration: { every: 3 },
    });
    expect(migrations.map(({ generation, from, to, count }) => [generation, from, to, count])).toEqual([
      [3, 0, 1, 2],
      [6, 0, 2, 2],
      [9, 0, 1, 2],
    ]);
  });

  it("are refused by name when they leave the range, at once or in a later epoch, or are not pure", async () => {
    const drifting = ({ epoch }) => [2 + epoch];
    await expect(migrationsOf({ topology: drifting, migration: { every: 2 } })).rejects.toThrow(
      'the topology "drifting" sends deme 0 to 3 in epoch 1, but the demes are 0 to 2',
    );
    let calls = 0;
    const start = (topology) => () => evolve({ ...small, model: islands({ topology }) });
    expect(start(() => [calls++ % 2])).toThrow("gives different answers");
    expect(start(() => 1)).toThrow("must give an array");
    expect(start(edgeList({ edges: [[7, 0]] }))).toThrow("the edge list names deme 7");
  });
});

describe("migration", () => {
  it("sends copies of the best to replace the worst, in order of sender", async () => {
    const { population: before } = await migrationsOf({ migration: { rate: 0 } }, { generations: 4 });
    const { population: after } = await migrationsOf(
      { topology: complete(), migration: { every: 4, rate: 0.2 } },
      { generations: 4 },
    );
    const sorted = (population, deme) =>
      population
        .filter((one) => one.deme === deme)
        .map(({ fitness }) => fitness)
        .sort((a, b) => a - b);
    for (const deme of [0, 1, 2]) {
      let expected = sorted(before, deme);
      for (const sender of [0, 1, 2].filter((other) => other !== deme)) {
        expected = [...expected.slice(0, -4), ...sorted(before, sender).slice(0, 4)].sort((a, b) => a - b);
      }
      expect(sorted(after, deme)).toEqual(expected);
    }
  });

  it("arrives `lag` generations after it left, with at least one migrant", async () => {
    const { migrations } = await migrationsOf({
      topology: edgeList({ edges: [[0, 1]] }),
      migration: { every: 2, lag: 3, rate: 0.001 },
    });
    expect(migrations.map(({ generation, count }) => [generation, count])).toEqual([
      [5, 1],
      [7, 1],
      [9, 1],
    ]);
  });

  it("happens only when the deme's own measure has fallen", async () => {
    // Deme 0 hears from nobody, so what its rule saw is what its events show.
    const measure = skerry.phenotypicEntropy();
    const options = {
      topology: edgeList({ edges: [[0, 1]] }),
      migration: { every: 2, when: skerry.whenFalling({ measure }) },
    };
    const { events, migrations } = await migrationsOf(options, { measures: [measure], generations: 40 });
    const entropy = events
      .filter(({ type, deme }) => type === "deme" && deme === 0)
      .map(({ measures }) => measures.phenotypicEntropy);
    const falls = [...entropy.keys()].filter(
      (generation) => generation % 2 === 0 && entropy[generation] < entropy[generation - 2],
    );
    expect(migrations.map(({ generation }) => generation)).toEqual(falls);
    expect(falls.length).toBeGreaterThan(0);
    expect(falls.length).toBeLessThan(20);
  });

  it("keeps out a migrant that is past its new deme's limits", async () => {
    const { population } = await migrationsOf({
      demes: [{ maxDepth: 2 }, {}, {}],
      topology: complete(),
      migration: { every: 1 },
    });
    expect(
      Math.max(...population.filter(({ deme }) => deme === 0).map(({ program }) => program.depth)),
    ).toBeLessThanOrEqual(2);
  });

  it("refuses a policy that names places the deme does not have", async () => {
    await expect(migrationsOf({ migration: { every: 1, send: () => [0, 99] } })).rejects.toThrow(
      '"send" must give 2 places from 0 to 19',
    );
  });
});

describe("migration policies", () => {
  const forest = new Forest(mixedPrimitives);
  const populationOf = (...pairs) => ({
    forest,
    roots: Int32Array.from(pairs, ([text]) => parseInto(forest, text)),
    fitness: Float64Array.from(pairs, ([, fitness]) => fitness),
  });
  const residents = populationOf(["(+ x 1)", 5], ["(+ x x)", 1], ["(not 2)", Infinity], ["(+ 3 1)", 2]);
  const migrants = populationOf(["(+ x x)", 1], ["(not 3)", 0]);
  const random = new Random({ seed: 1, purpose: "test" });
  const drawn = (choose) => Array.from({ length: 400 }, choose);

  it("send the best, the most distant from the best, anyone, or tournament winners", () => {
    const send = (policy) => policy({ residents, count: 2, random });
    expect(send(skerry.sendBest())).toEqual([1, 3]);
    expect(send(skerry.sendMostDistant())).toEqual([2, 3]);
    expect(new Set(drawn(() => String(send(skerry.sendRandom())))).size).toBe(4 * 3);
    const winners = drawn(() => send(skerry.sendByTournament())).flat();
    const wins = [1, 3, 0, 2].map((place) => winners.filter((winner) => winner === place).length);
    expect(wins).toEqual(wins.toSorted((a, b) => b - a));
  });

  it("replace the worst, the most similar or anyone, but never the deme's best", () => {
    const replace = (policy) => policy({ residents, migrants, random });
    expect(replace(skerry.replaceWorst())).toEqual([2, 0]);
    expect(replace(skerry.replaceMostSimilar())).toEqual([0, 2]);
    expect(new Set(drawn(() => replace(skerry.replaceRandom())).flat())).toEqual(new Set([0, 2, 3]));
  });
});
