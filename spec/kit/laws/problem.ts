import fc from "fast-check";
import { isThenable } from "../../../core/awaitable.ts";
import type { Problem } from "../../../core/problem.ts";
import { Forest } from "../../../core/program/forest.ts";
import { pack, unpackPrograms } from "../../../core/program/pack.ts";
import { Program } from "../../../core/program/program.ts";
import { isWellTyped } from "../../../core/program/typing.ts";
import { Random } from "../../../core/random.ts";
import { addedApart, ELSEWHERE, freshFixture, textOf, usedFixture } from "../forests.ts";
import { programs } from "../programs.ts";
import { checkLaws, ensure, ensureEqual, type LawOptions, type Laws, seeds } from "../verdict.ts";

interface Example {
  readonly batch: readonly Program[];
  readonly runSeed: number;
}

/** Sets one of a problem's methods up, to give something for each of some programs. */
type Reader = (problem: Problem, forest: Forest, seed: number) => (roots: Int32Array) => unknown[];

const fitnessReader: Reader = (problem, forest, seed) => {
  const evaluate = problem.evaluator(forest, seed);
  return (roots) => {
    const fitness = new Float64Array(roots.length).fill(Number.NaN);
    const pending = evaluate({ roots, fitness });
    pending?.catch?.(() => {});
    ensure(!isThenable(pending), () => "its fitness is awaited, so check it with `await checkEvaluation(problem)`");
    return Array.from(fitness, (value) => (Number.isFinite(value) ? value + 0 : "invalid"));
  };
};

const caseReader: Reader = (problem, forest, seed) => {
  const cases = problem.cases?.(forest, seed);
  return (roots) => {
    const [errors, outputs] = [cases?.errors(roots), cases?.outputs?.(roots)];
    return Array.from(roots, (_, index) => ({ errors: errors?.[index], outputs: outputs?.[index] }));
  };
};

const refinerReader: Reader = (problem, forest, seed) => {
  const refine = problem.refiner?.(forest, seed);
  return (roots) =>
    Array.from(roots, (root) => {
      const refined = refine?.(new Random({ seed, purpose: "laws" }), root) ?? root;
      ensure(forest.has(refined) && isWellTyped(forest, refined), () => "it is not a well-typed program");
      return textOf(forest, refined);
    });
};

/** Throws a `LawError` unless all that the problem says of a program depends on that program and the seed alone. */
export function checkProblem(problem: Problem, options: LawOptions = {}): void {
  const { primitives } = problem;

  /** Alone in a new forest, each program must get what it got among others in an old one. */
  const isPure =
    (reader: Reader) =>
    ({ batch, runSeed }: Example): void => {
      const setUp = (forest: Forest): ReturnType<Reader> => reader(problem, forest, runSeed);
      const used = usedFixture(primitives, setUp, (read, roots) => read(roots));
      const together = used.ready(addedApart(used.forest, batch));
      for (const [index, program] of batch.entries()) {
        const { forest, ready } = freshFixture(primitives, setUp);
        ensureEqual(
          together[index],
          ready(addedApart(forest, [program]))[0],
          `for ${program} in a batch, ${ELSEWHERE}`,
        );
      }
    };

  const always: Laws<Example> = {
    "leaves its programs untouched"({ batch, runSeed }) {
      const { forest, ready } = freshFixture(primitives, (fresh) => fitnessReader(problem, fresh, runSeed));
      const roots = addedApart(forest, batch);
      ready(roots);
      const after = Array.from(roots, (root) => textOf(forest, root));
      ensureEqual(after, batch.map(String), "by being scored");
    },
    "has programs that keep their meaning as text and between actors"({ batch }) {
      const forest = new Forest(primitives);
      const travelled = unpackPrograms(primitives, pack(forest, addedApart(forest, batch)));
      for (const [index, program] of batch.entries()) {
        ensureEqual(Program.parse(primitives, String(program)), program, "when its text was read");
        ensureEqual(travelled[index], program, "when it was packed");
      }
    },
    "fills in each program's fitness"({ batch, runSeed }) {
      const [overOnes, overTwos] = [1, 2].map((stale) => {
        const forest = new Forest(primitives);
        const fitness = new Float64Array(batch.length).fill(stale);
        problem.evaluator(forest, runSeed)({ roots: addedApart(forest, batch), fitness });
        return fitness;
      });
      const skipped = batch.find((_, index) => overOnes[index] === 1 && overTwos[index] === 2);
      ensure(!skipped, () => `it gave none to ${skipped}. For an invalid program, give NaN`);
    },
    "has a fitness that depends on the program and the seed alone": isPure(fitnessReader),
  };
  const ofCases: Laws<Example> = {
    "gives each program an error, 0 or more, for each case"({ batch, runSeed }) {
      const forest = new Forest(primitives);
      const rows = problem.cases?.(forest, runSeed).errors(addedApart(forest, batch)) ?? [];
      ensure(rows.length === batch.length, () => `${batch.length} programs have ${rows.length} rows`);
      for (const row of rows) {
        ensure(
          row.length > 0 && row.length === rows[0].length,
          () => `a row has ${row.length} cases, and the first ${rows[0].length}`,
        );
        ensure(!row.some((error) => error < 0), () => `an error is ${row.find((error) => error < 0)}`);
      }
    },
    "has cases that depend on the program and the seed alone": isPure(caseReader),
  };
  const ofRefiner: Laws<Example> = { "refines to a well-typed program that the seed decides": isPure(refinerReader) };

  const batch = fc.uniqueArray(programs(primitives), { selector: String, minLength: 1, maxLength: 4 });
  const laws = { ...always, ...(problem.cases && ofCases), ...(problem.refiner && ofRefiner) };
  checkLaws("problem", fc.record({ batch, runSeed: seeds }), laws, options);
}
