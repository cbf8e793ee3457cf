import { expect } from "vitest";
import { Forest } from "../../../core/program/forest.ts";
import { PrimitiveSet } from "../../../core/program/primitives.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { Random } from "../../../core/random.ts";
import { sum } from "../../plain-trees.ts";

export const primitives = new PrimitiveSet([
  { name: "f", arity: 1 },
  { name: "g", arity: 2 },
  { name: "h", arity: 2 },
  { name: "x", arity: 0 },
  { name: "y", arity: 0 },
]);

export const ofSize = (size) => `${"(f ".repeat(size - 1)}x${")".repeat(size - 1)}`;

export const stream = () => new Random({ seed: 1, purpose: "test" });

/** A population and its context, from individuals that give any of `program`, `fitness`, `errors` and `outputs`. */
export function candidates(individuals) {
  const forest = new Forest(primitives);
  const roots = Int32Array.from(individuals, ({ program = "x" }) => parseInto(forest, program));
  const fitness = Float64Array.from(individuals, ({ fitness, errors = [] }) => fitness ?? sum(errors));
  const rows = (name) => () => individuals.map((individual) => Float64Array.from(individual[name]));
  return [
    { forest, roots, fitness },
    { generation: 1, cases: { errors: rows("errors"), outputs: rows("outputs") } },
  ];
}

/** How often each individual is picked, as a share of the draws. With `partner`, as the mate of that place. */
export function shares(selection, individuals, { draws = 4000, partner = -1 } = {}) {
  const [population, context] = candidates(individuals);
  const select = selection(population, context);
  const random = stream();
  const counts = individuals.map(() => 0);
  for (let draw = 0; draw < draws; draw++) counts[select(random, population.roots[partner])]++;
  return counts.map((count) => count / draws);
}

/** The places that survive. The first half of the individuals are the parents. */
export function survivors(selection, individuals, family = {}) {
  const [pool, context] = candidates(individuals);
  return selection.survival({ pool, size: individuals.length / 2, random: stream(), ...family }, context);
}

export const largestGap = (found, expected) =>
  Math.max(...found.map((value, index) => Math.abs(value - expected[index])));

/** Checks that a selection, given tournaments of two, lets the lower of these scores win wherever they clearly differ. */
export function expectOrder(selection, individuals, scores) {
  const select = selection(...candidates(individuals));
  for (const [a, b] of scores.flatMap((_, a) => scores.map((_, b) => [a, b]))) {
    if (!(scores[a] < scores[b] - 1e-9)) continue;
    const draws = [b, a];
    expect(select({ int: () => draws.shift() })).toBe(a);
  }
}
