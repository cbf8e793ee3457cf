import { type CasesPortrait, casesPortrait, planted } from "../../core/portrait.ts";
import type { Problem } from "../../core/problem.ts";
import type { Program } from "../../core/program/program.ts";

/** The rows of the truth table that a program gets wrong. */
export function truthTablePortrait(
  program: Program,
  { primitives, cases }: Required<Pick<Problem, "primitives" | "cases">>,
): CasesPortrait {
  const { forest, roots } = planted(primitives, program);
  const inputs = primitives.terminals.map((symbol) => primitives.all[symbol].name);
  return { ...casesPortrait(cases(forest, 0).errors(roots)[0]), inputs };
}
