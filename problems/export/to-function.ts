import { z } from "zod";
import { parseOptions } from "../../core/parts/options.ts";
import { type Problem, problemSchema } from "../../core/problem.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import { addProgram, Program } from "../../core/program/program.ts";
import { createCompiler } from "../custom/compiler.ts";
import type { ProgramFunction } from "../custom/trees.ts";
import { type Meanings, meaningsOf } from "./meanings.ts";

const schema = z.object({
  problem: problemSchema,
  program: z.custom((given) => given instanceof Program || typeof given === "string", {
    error: "must be a Program, such as result.best.program, or its text",
  }),
});

/** A program in a forest of its own, with what its primitives mean. */
export function resolved(call: string, problem: Problem, program: Program | string): [Meanings, Forest, Node] {
  parseOptions(call, schema, { problem, program });
  const meanings = meaningsOf(call, problem);
  const forest = new Forest(problem.primitives);
  return [meanings, forest, addProgram(forest, program)];
}

/**
 * A program as a plain function of a case or state, which gives just what it gave in the run.
 * That of a regression or a Boolean problem takes an object with each input by name.
 */
export function toFunction<State = unknown, Value = unknown, Trees = unknown>(
  problem: Problem,
  program: Program | string,
): ProgramFunction<State, Value, Trees> {
  const [meanings, forest, root] = resolved("toFunction", problem, program);
  return createCompiler(meanings)(forest, root) as ProgramFunction<State, Value, Trees>;
}
