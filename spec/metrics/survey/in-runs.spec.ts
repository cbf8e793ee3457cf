import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Forest } from "../../../core/program/forest.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import * as skerry from "../../../index.ts";
import { surveyMeasures } from "../../../metrics/measures/survey/survey-measures.ts";
import { seeds } from "../../arbitraries.ts";
import { scratchFolder } from "../../command.ts";
import { collect, expectFigures, outcomeOf } from "../../runs.ts";
import { plainSurvey } from "./plain.ts";

const { cellular, evolve, islands, panmictic, resume } = skerry;

const x = Array.from({ length: 12 }, (_, index) => index / 4 - 1);
const withConstants = skerry.regression({
  inputs: [{ name: "x", values: x }],
  target: { name: "y", values: x.map(Math.exp) },
  constants: true,
});
const problems = fc.constantFrom(skerry.ant({ steps: 100 }), skerry.parity({ bits: 6 }), withConstants);
const MODELS = {
  "one deme": panmictic(),
  islands: islands({ count: 3, migration: { every: 2, rate: 0.3 } }),
  "islands whose migrants lag": islands({ count: 3, migration: { every: 2, lag: 3 } }),
  "a grid in blocks": cellular({ blocks: 4 }),
  "a greedy grid": cellular({ replacement: skerry.greedy() }),
  "islands of grids": islands({ count: 2, each: { model: cellular() }, migration: { every: 3 } }),
};
const models = fc.constantFrom(...Object.values(MODELS));
const small = { preset: "folino", population: 48, generations: 10, maxDepth: 7, earlyStop: false, threads: 1 };
const everyOperator = {
  mutationRate: 0.3,
  crossover: skerry.mixedCrossover(
    [skerry.subtreeCrossover, skerry.onePointCrossover, skerry.sizeFairCrossover].map(weighted),
  ),
  mutation: skerry.mixedMutation(
    [
      skerry.subtreeMutation,
      skerry.pointMutation,
      skerry.hoistMutation,
      skerry.shrinkMutation,
      skerry.constantMutation,
    ].map(weighted),
  ),
};

function weighted(create) {
  return { operator: create(), weight: 1 };
}

describe("the survey's measures in a run", () => {
  it("agree with their definitions, for the whole and for a deme", async () => {
    await fc.assert(
      fc.asyncProperty(problems, models, seeds, async (problem, model, seed) => {
        const run = evolve({ ...small, problem, model, seed, measures: surveyMeasures() });
        const events = collect(run.events$);
        const result = await run.result;
        const forest = new Forest(problem.primitives);
        const cases = problem.cases(forest, seed);
        const individuals = result.population().map((one) => ({
          ...one,
          errors: [...cases.errors(Int32Array.of(parseInto(forest, String(one.program))))[0]],
        }));
        const lastDeme = events.findLast(({ type }) => type === "deme");
        for (const { deme, measures } of lastDeme ? [result, lastDeme] : [result]) {
          const { rootAncestors: _, nodeTags: __, ...figures } = measures;
          const members = individuals.filter((one) => deme === undefined || one.deme === deme);
          expectFigures(figures, plainSurvey(problem.primitives, members));
        }
      }),
      { numRuns: 6 },
    );
  });

  it("change no program and no other measure", async () => {
    const moving = islands({
      count: 3,
      migration: { every: 2, send: skerry.sendMostDistant(), replace: skerry.replaceMostSimilar() },
    });
    await fc.assert(
      fc.asyncProperty(problems, fc.oneof(models, fc.constant(moving)), seeds, async (problem, model, seed) => {
        const papers = skerry.paperMeasures();
        const experiment = { ...small, ...everyOperator, problem, model, seed, generations: 20 };
        const plain = await outcomeOf(evolve({ ...experiment, measures: papers }));
        const watched = await outcomeOf(evolve({ ...experiment, measures: [...papers, ...surveyMeasures()] }));
        expect(watched.population).toEqual(plain.population);
        expect(watched.result).toMatchObject(plain.result);
      }),
      { numRuns: 12 },
    );
  });

  it("have the same bits on any blocks and threads, and after a resume from any generation", {
    tags: "slow",
  }, async () => {
    const measures = [...surveyMeasures().filter(({ share }) => !share), skerry.pairwiseDistance({ sample: 9 })];
    const threads = fc.integer({ min: 1, max: 3 });
    const placings = fc.tuple(threads, threads, fc.nat(9));
    await fc.assert(
      fc.asyncProperty(
        problems,
        fc.oneof(models, fc.constant(cellular())),
        placings,
        async (problem, model, placing) => {
          const [before, after, last] = placing;
          const experiment = { ...small, mutationRate: 0.1, problem, model, measures, seed: last };
          const checkpoint = scratchFolder();
          const run = evolve({ ...experiment, threads: before, checkpoint });
          run.generations$.subscribe(({ generation }) => generation === last && run.abort());
          const { events } = await outcomeOf(run);
          const rest = await outcomeOf(await resume(checkpoint, { threads: after }));
          expect({ ...rest, events: [...events, ...rest.events] }).toEqual(await outcomeOf(evolve(experiment)));
        },
      ),
      { numRuns: 8 },
    );
  });
});

describe("lineage", () => {
  /** Keeps every root where it is, so that a root's tag names its ancestor. */
  const belowTheRoot = (forest, limits) => {
    const cross = skerry.subtreeCrossover({ functionBias: 0.5 })(forest, limits);
    return (random, ...parents) =>
      cross(random, ...parents).map((child, side) =>
        forest.tag(child) === forest.tag(parents[side]) ? child : parents[side],
      );
  };

  /** By generation, each individual's ancestor and, in prefix order, the tags and labels of its nodes. */
  async function traced(options) {
    const history = [];
    const tracer = skerry.defineMeasure({
      name: "tracer",
      needs: ["ancestors", "tags"],
      summarize({ forest, roots, ancestors, generation, deme }) {
        const isConstant = (node) => forest.symbol(node) === forest.primitives.constant;
        const walk = (node) => [
          { tag: forest.tag(node), label: isConstant(node) ? `${forest.value(node)}` : forest.symbol(node) },
          ...Array.from({ length: forest.arity(node) }, (_, slot) => walk(forest.child(node, slot))).flat(),
        ];
        history[generation] ??= [];
        roots.forEach((root, place) => {
          history[generation].push({ deme, ancestor: ancestors[place], nodes: walk(root) });
        });
      },
      merge: () => undefined,
      value: () => 0,
    });
    const measures = [tracer, skerry.rootAncestors(), skerry.nodeTags()];
    const run = evolve({ ...small, problem: withConstants, generations: 25, seed: 1, measures, ...options });
    const generations = collect(run.generations$);
    await run.result;
    return { history, figures: generations.map((event) => event.measures) };
  }

  const nodesIn = (individuals) => individuals.flatMap(({ nodes }) => nodes);

  it.each([
    ...Object.entries(MODELS).map(([name, model]) => [name, { model }]),
    ["crowding", { model: MODELS.islands, selection: skerry.crowding() }],
    ["NSGA-II", { model: MODELS.islands, selection: skerry.nsga2() }],
  ])("follows every root and every node through %s", async (_, options) => {
    const { history, figures } = await traced({ ...options, crossover: belowTheRoot, mutationRate: 0 });
    const founderOf = new Map(history[0].map(({ ancestor, nodes }) => [nodes[0].tag, ancestor]));
    const labelOf = new Map(nodesIn(history[0]).map(({ tag, label }) => [tag, label]));
    expect(figures[0]).toMatchObject({ rootAncestors: 48, nodeTags: nodesIn(history[0]).length });
    for (const [generation, individuals] of history.entries()) {
      const ancestors = individuals.map(({ nodes }) => founderOf.get(nodes[0].tag));
      expect(individuals.map(({ ancestor }) => ancestor)).toEqual(ancestors);
      // No two constants are drawn equal, so for them this proves descent.
      expect(nodesIn(individuals).filter(({ tag, label }) => labelOf.get(tag) !== label)).toEqual([]);
      expect(figures[generation]).toMatchObject({
        rootAncestors: new Set(ancestors).size,
        nodeTags: new Set(nodesIn(individuals).map(({ tag }) => tag)).size,
      });
    }
    expect(figures.at(-1).rootAncestors).toBeLessThan(48);
  });

  it("comes with migrants", async () => {
    const { history } = await traced({ model: MODELS.islands, generations: 2 });
    const homeOf = new Map(history[0].map(({ ancestor, deme }) => [ancestor, deme]));
    const abroad = history.map((individuals) =>
      individuals.some(({ ancestor, deme }) => homeOf.get(ancestor) !== deme),
    );
    expect(abroad).toEqual([false, false, true]);
  });

  it("does not count the nodes that mutation makes", async () => {
    const { history, figures } = await traced({ model: panmictic(), mutationRate: 1, generations: 5 });
    const tags = new Set(nodesIn(history[5]).map(({ tag }) => tag));
    expect([tags.delete(0), figures[5].nodeTags]).toEqual([true, tags.size]);
  });
});
