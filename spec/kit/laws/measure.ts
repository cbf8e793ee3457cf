import fc from "fast-check";
import { fittestIndex } from "../../../core/population/population.ts";
import { blockOf, squarestShape } from "../../../core/population/torus.ts";
import { Forest } from "../../../core/program/forest.ts";
import type { PrimitiveSet } from "../../../core/program/primitives.ts";
import type { Census, Measure } from "../../../metrics/measure.ts";
import { added, ELSEWHERE, usedFixture } from "../forests.ts";
import { censusOf, type Member, members, NUMBER_OPTIONS, type NumberOptions } from "../populations.ts";
import { overPrimitives, PRIMITIVES_OPTION, type ProgramLawOptions } from "../primitive-sets.ts";
import { checkLaws, ensure, ensureEqual } from "../verdict.ts";

interface Example {
  readonly primitives: PrimitiveSet;
  readonly population: readonly Member[];
  /** Each actor's run of places, in the order in which their summaries are merged. */
  readonly actors: readonly Span[];
}

type Span = readonly [first: number, end: number];

function examples(options: ProgramLawOptions & NumberOptions): fc.Arbitrary<Example> {
  const { objectives, descriptors } = options;
  return overPrimitives(options, (primitives) =>
    fc
      .tuple(members(primitives, { objectives, descriptors }), fc.array(fc.nat(11), { minLength: 1, maxLength: 4 }))
      .map(([population, cuts]) => {
        const firsts = [...new Set([...cuts.map((cut) => (cut + 1) % population.length), 0])];
        const endOf = (first: number): number =>
          Math.min(population.length, ...firsts.filter((other) => other > first));
        return { population, actors: firsts.map((first): Span => [first, endOf(first)]) };
      }),
  );
}

/** The population is a grid, and the actor a block of it. It is given only the lineage and neighbours that it asks for. */
function censusFor({ needs = [] }: Measure, population: readonly Member[], [first, end]: Span, forest: Forest): Census {
  const [width, height] = squarestShape(population.length);
  const block = blockOf({ width, height, neighborhood: "moore" }, first, end - first);
  const census = censusOf(forest, population, block.cells.subarray(0, block.size));
  return {
    ...census,
    ancestors: needs.includes("ancestors") ? census.ancestors : undefined,
    grid: needs.includes("neighbors") ? { block, population: censusOf(forest, population, block.cells) } : undefined,
  };
}

/** What is done to each summary on its way from an actor, and in place of the measure's own merging. */
interface Journey {
  readonly forest?: () => Forest;
  readonly send?: (summary: unknown) => unknown;
  readonly merge?: (merger: Pick<Measure, "merge">, a: unknown, b: unknown) => unknown;
}

/** Both rounds of measuring, as the engine would do them. */
function measured(measure: Measure, { primitives, population, actors }: Example, journey: Journey = {}): number {
  const {
    forest = () => new Forest(primitives, measure.needs?.includes("tags")),
    send = (summary) => summary,
    merge = (merger, a, b) => merger.merge(a, b),
  } = journey;
  const forests = actors.map(forest);
  const round = (merger: Pick<Measure, "merge">, summarize: (census: Census) => unknown): unknown =>
    actors
      .map((span, actor) => send(summarize(censusFor(measure, population, span, forests[actor]))))
      .reduce((a, b) => merge(merger, a, b));
  const { share } = measure;
  const shared = share && round(share, (census) => share.summarize(census));
  const best = population[fittestIndex(Float64Array.from(population, ({ fitness }) => fitness))].program;
  const summary = round(measure, (census) => measure.summarize(census, { best: added(census.forest, best), shared }));
  return measure.value(summary, { logBase: Math.E });
}

function mergeUnchanged(merger: Pick<Measure, "merge">, a: unknown, b: unknown): unknown {
  const before = structuredClone([a, b]);
  const merged = merger.merge(a, b);
  ensureEqual(structuredClone([a, b]), before, "by being merged");
  return merged;
}

/** Throws a `LawError` unless the measure gives the same bits however a population is spread over actors. */
export function checkMeasure(measure: Measure, options: ProgramLawOptions & NumberOptions = {}): void {
  const whole = (example: Example, journey?: Journey): number =>
    measured(measure, { ...example, actors: [[0, example.population.length]] }, journey);
  checkLaws(
    "measure",
    examples(options),
    {
      "gives a number"(example) {
        const value = whole(example);
        ensure(typeof value === "number", () => `its value is ${value}`);
      },
      "depends on the population alone"(example) {
        const past = { ...example, population: example.population.toReversed() };
        const { forest } = usedFixture(example.primitives, (early) => whole(past, { forest: () => early }));
        ensureEqual(whole(example, { forest: () => forest }), whole(example), ELSEWHERE);
      },
      "has summaries that can travel"(example) {
        const sent = measured(measure, example, { send: structuredClone });
        ensureEqual(sent, measured(measure, example), "when its summaries were copied as plain data");
      },
      "leaves the summaries that it merges untouched"(example) {
        measured(measure, example, { merge: mergeUnchanged });
      },
      "merges to the value of the whole"(example) {
        ensureEqual(measured(measure, example), whole(example), "when it was spread over these actors");
      },
    },
    options,
    { ...PRIMITIVES_OPTION, ...NUMBER_OPTIONS },
  );
}
