import { Forest } from "../../core/program/forest.ts";
import { HARD_LIMITS } from "../../core/program/limits.ts";
import type { PrimitiveSet } from "../../core/program/primitives.ts";
import { addProgram, Program } from "../../core/program/program.ts";
import { Random } from "../../core/random.ts";
import type { Crossover, Mutation } from "../../core/variation/variation.ts";

const streamOf = (seed: number): Random => new Random({ seed, purpose: "offspring" });

/** The child that a mutation makes of one program, for properties of your own. */
export function mutated(mutation: Mutation, primitives: PrimitiveSet, parent: Program | string, seed: number): Program {
  const forest = new Forest(primitives);
  const child = mutation(forest, HARD_LIMITS)(streamOf(seed), addProgram(forest, parent));
  return Program.detach(forest, [child])[0];
}

/** The two children that a crossover makes of two programs. */
export function crossed(
  crossover: Crossover,
  primitives: PrimitiveSet,
  parents: readonly [Program | string, Program | string],
  seed: number,
): Program[] {
  const forest = new Forest(primitives);
  const [left, right] = parents.map((parent) => addProgram(forest, parent));
  return Program.detach(forest, crossover(forest, HARD_LIMITS)(streamOf(seed), left, right));
}
