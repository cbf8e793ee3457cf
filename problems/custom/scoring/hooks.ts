import { type Awaitable, andThen } from "../../../core/awaitable.ts";
import { InputError } from "../../../core/input-error.ts";
import type { Forest } from "../../../core/program/forest.ts";
import { Program } from "../../../core/program/program.ts";
import { Random } from "../../../core/random.ts";
import { type CheckedDefinition, hasCases, scorerOf } from "../definition.ts";
import { described } from "../language.ts";
import { type Calls, TIMED_OUT } from "./calls.ts";
import type { CaseList } from "./case-lists.ts";
import type { CaseResults } from "./case-runners.ts";
import { isNamed } from "./numbers.ts";

/** One call of `evaluate` for one program, or of `evaluateBatch` for several. */
export function callHook(
  definition: CheckedDefinition,
  { cases, key }: CaseList,
  forest: Forest,
  roots: Int32Array,
  calls: Calls,
): Awaitable<(CaseResults | typeof TIMED_OUT)[]> {
  const { evaluate, evaluateBatch } = definition;
  const programs = Program.detach(forest, roots);
  const given = hasCases(definition) ? cases : undefined;
  const call = (): unknown =>
    evaluate
      ? evaluate(programs[0], given, new Random(key), calls)
      : evaluateBatch?.([...programs], given, new Random(key), calls);

  function listOf(answer: unknown, length: number, each: string): unknown[] {
    const list =
      Array.isArray(answer) || ArrayBuffer.isView(answer) ? Array.from(answer as ArrayLike<unknown>) : undefined;
    if (list?.length === length) return list;
    const found = list ? `one of ${list.length}` : described(answer);
    throw new InputError(`${scorerOf(definition)} must give a list of ${length}, with ${each}, not ${found}`);
  }

  return andThen(calls.make(call), (answer) => {
    if (answer === TIMED_OUT) return programs.map(() => TIMED_OUT);
    return (evaluate ? [answer] : listOf(answer, programs.length, "an answer for each program")).map((one) => {
      const whole = given && (definition.objectives || definition.descriptors) && isNamed(one) ? one : undefined;
      const errors = given ? listOf(whole ? whole.errors : one, cases.length, "an error for each case") : [one];
      return { errors, outputs: errors, whole };
    });
  });
}
