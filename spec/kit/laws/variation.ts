import fc from "fast-check";
import { z } from "zod";
import type { Forest, Node } from "../../../core/program/forest.ts";
import { type Limits, withinLimits } from "../../../core/program/limits.ts";
import type { PrimitiveSet } from "../../../core/program/primitives.ts";
import type { Program } from "../../../core/program/program.ts";
import { isWellTyped } from "../../../core/program/typing.ts";
import { Random } from "../../../core/random.ts";
import type { Crossover, Mutation } from "../../../core/variation/variation.ts";
import { addedApart, ELSEWHERE, type Fixture, freshFixture, textOf, usedFixture } from "../forests.ts";
import { overPrimitives, PRIMITIVES_OPTION, type ProgramLawOptions } from "../primitive-sets.ts";
import { programs } from "../programs.ts";
import { checkLaws, ensure, ensureEqual, seeds } from "../verdict.ts";

export interface VariationLawOptions extends ProgramLawOptions {
  /** False for an operator that leaves it to the engine to throw away children past the limits. @default true */
  readonly keepsLimits?: boolean;
}

/** A crossover or a mutation: it gives a child for each parent. */
type Vary = (random: Random, parents: Int32Array) => readonly Node[];

interface Example {
  readonly primitives: PrimitiveSet;
  readonly parents: readonly Program[];
  readonly limits: Limits;
  readonly stream: number;
}

/** A smaller program moves the random points, so a fault has to be met again by chance for shrinking to go on. */
const MATINGS = 12;

/** The limits lie at or just past the parents, where an operator is likeliest to overstep them. */
function examples(count: number, options: ProgramLawOptions): fc.Arbitrary<Example> {
  return overPrimitives(options, (primitives) =>
    fc
      .tuple(fc.array(programs(primitives), { minLength: count, maxLength: count }), fc.nat(4), fc.nat(40), seeds)
      .map(([parents, spareDepth, spareSize, stream]) => {
        const maxDepth = Math.max(...parents.map(({ depth }) => depth)) + spareDepth;
        const maxSize = Math.max(...parents.map(({ size }) => size)) + spareSize;
        return { parents, limits: { maxDepth, maxSize }, stream };
      }),
  );
}

function checkVariation(
  part: string,
  count: number,
  setUp: (forest: Forest, limits: Limits) => Vary,
  options: VariationLawOptions,
): void {
  const fresh = ({ primitives, limits }: Example): Fixture<Vary> =>
    freshFixture(primitives, (forest) => setUp(forest, limits));

  function mate(
    example: Example,
    { forest, ready } = fresh(example),
  ): { forest: Forest; roots: Int32Array; children: Node[] } {
    const roots = addedApart(forest, example.parents);
    const random = new Random({ seed: example.stream, purpose: "laws" });
    return { forest, roots, children: Array.from({ length: MATINGS }, () => ready(random, roots)).flat() };
  }

  function everyChild(holds: (forest: Forest, child: Node, limits: Limits) => boolean, fault: string) {
    return (example: Example): void => {
      const { forest, children } = mate(example);
      for (const child of children) {
        ensure(holds(forest, child, example.limits), () => `the child ${textOf(forest, child)} ${fault}`);
      }
    };
  }

  const keepsLimits = everyChild(
    withinLimits,
    "is past them. To leave that to the engine, pass { keepsLimits: false }",
  );

  checkLaws(
    part,
    examples(count, options),
    {
      "gives well-formed programs"(example) {
        const { forest, children } = mate(example);
        ensure(children.length === count * MATINGS, () => `it must give ${count} at a time`);
        for (const child of children) ensure(forest.has(child), () => `${child} is not a node of the forest`);
      },
      "leaves its parents untouched"(example) {
        const { forest, roots } = mate(example);
        const after = Array.from(roots, (root) => (forest.has(root) ? textOf(forest, root) : "nothing"));
        ensureEqual(after, example.parents.map(String), "by being used");
      },
      "gives well-typed programs": everyChild(isWellTyped, "is ill typed, or has a subtree from another of its trees"),
      ...(options.keepsLimits === false ? {} : { "keeps within the limits": keepsLimits }),
      "gives the same result for the same seed"(example) {
        const used = usedFixture(
          example.primitives,
          (forest) => setUp(forest, example.limits),
          (vary, roots) =>
            vary(new Random({ seed: 0, purpose: "past" }), Int32Array.of(roots[0], roots[roots.length - 1])),
        );
        const [first, second] = [mate(example), mate(example, used)];
        for (const [index, child] of first.children.entries()) {
          ensureEqual(textOf(second.forest, second.children[index]), textOf(first.forest, child), ELSEWHERE);
        }
      },
    },
    options,
    { ...PRIMITIVES_OPTION, keepsLimits: z.boolean({ error: "must be true or false" }).optional() },
  );
}

/** Throws a `LawError` unless children are well formed, well typed, within the limits and decided by the seed alone. */
export function checkCrossover(crossover: Crossover, options: VariationLawOptions = {}): void {
  const setUp = (forest: Forest, limits: Limits): Vary => {
    const cross = crossover(forest, limits);
    return (random, [left, right]) => cross(random, left, right);
  };
  checkVariation("crossover", 2, setUp, options);
}

/** The same laws as `checkCrossover`, for one parent. */
export function checkMutation(mutation: Mutation, options: VariationLawOptions = {}): void {
  const setUp = (forest: Forest, limits: Limits): Vary => {
    const mutate = mutation(forest, limits);
    return (random, [parent]) => [mutate(random, parent)];
  };
  checkVariation("mutation", 1, setUp, options);
}
