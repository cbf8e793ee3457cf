// A problem with objectives or descriptors answers with named numbers, in the same calls that give its fitness.
import { InputError } from "../../../core/input-error.ts";
import { isProgramNumber } from "../../../core/objectives/objectives.ts";
import type { Details, Problem } from "../../../core/problem.ts";
import type { Forest, Node } from "../../../core/program/forest.ts";
import { type CheckedDefinition, hasCases, scorerOf } from "../definition.ts";
import { described } from "../language.ts";
import type { CaseResults } from "./case-runners.ts";
import { boxed } from "./columns.ts";
import { checkedErrors, fitnessFrom, outputRow } from "./results.ts";

type Named = Readonly<Record<string, unknown>>;

export function isNamed(answer: unknown): answer is Named {
  return typeof answer === "object" && answer !== null && !("length" in answer) && !(answer instanceof Promise);
}

/** The objectives in their order, then the descriptors that are not among them. */
export function columnsOf({ objectives = {}, descriptors = [] }: CheckedDefinition): Problem["columns"] {
  const names = new Set([...Object.keys(objectives), ...descriptors.filter((name) => !isProgramNumber(name))]);
  const columns = [...names].map((name) => ({
    name,
    width: 1,
    ...(Object.hasOwn(objectives, name) && { direction: objectives[name] }),
  }));
  return columns.length > 0 ? columns : undefined;
}

export interface Reading extends Pick<Details, "columns"> {
  readonly fitness: number;
  /** With a plain number for each case. */
  readonly results: CaseResults;
}

/** Reads what the user's functions gave for one program. */
export type AnswerReader = (results: CaseResults, forest: Forest, root: Node) => Reading;

export function answerReader(definition: CheckedDefinition): AnswerReader | undefined {
  const names = columnsOf(definition)?.map(({ name }) => name);
  if (!names) return undefined;
  const { combine, objectives } = definition;
  const scorer = scorerOf(definition);
  const fitnessName = objectives ? names[0] : "fitness";
  const wanted = [...new Set([fitnessName, ...names.filter((name) => !isProgramNumber(name))])];

  /** Adds an answer's numbers to those found so far. */
  function gather(source: string, answer: Named, found: Map<string, number>, skipped?: string): void {
    for (const name of Object.keys(answer)) {
      const value = answer[name];
      if (name === skipped) continue;
      if (!wanted.includes(name)) {
        const why = isProgramNumber(name)
          ? "which Skerry works out itself"
          : "which is in neither objectives nor descriptors";
        throw new InputError(`${source} gave "${name}", ${why}`);
      }
      if (typeof value !== "number")
        throw new InputError(`${source} must give "${name}" as a number, not ${described(value)}`);
      found.set(name, (found.get(name) ?? 0) + value);
    }
  }

  /** Takes each case's error out of its answer, and adds up its other numbers over the cases. */
  function overCases(given: CaseResults, found: Map<string, number>): CaseResults {
    if (!Array.isArray(given.errors) || !given.errors.some(isNamed)) return given;
    const [first] = given.errors.filter(isNamed);
    const errors = boxed(given.errors).map((answer, index) => {
      const others = Object.keys(first).filter((name) => name !== "error");
      if (!isNamed(answer) && (Number.isNaN(answer) || answer === Number.POSITIVE_INFINITY)) return answer;
      const lacking = ["error", ...others].find((name) => !isNamed(answer) || !Object.hasOwn(answer, name));
      if (lacking || !isNamed(answer) || Object.keys(answer).length !== others.length + 1) {
        const fault = lacking ? `has no "${lacking}"` : "has more than the others";
        throw new InputError(
          `${scorer} must give error and the same other numbers for each case, but case ${index + 1} ${fault}`,
        );
      }
      gather(scorer, answer, found, "error");
      return answer.error;
    });
    return { errors, outputs: given.outputs === given.errors ? errors : given.outputs };
  }

  return (given, forest, root) => {
    const found = new Map<string, number>();
    const cased = hasCases(definition);
    const results = cased ? overCases(given, found) : given;
    if (given.whole) gather(scorer, given.whole, found, "errors");
    if (found.has(fitnessName))
      throw new InputError(
        `${scorer} gave "${fitnessName}", but with cases that is the errors' sum, or what combine makes of them`,
      );

    const source = cased ? "combine" : scorer;
    const plain = cased ? undefined : results.errors[0];
    const last = combine ? combine(checkedErrors(results).slice(), outputRow(results)) : plain;
    if (isNamed(last)) {
      const twice = Object.keys(last).find((name) => found.has(name));
      if (twice) throw new InputError(`both ${scorer} and combine gave "${twice}"`);
      gather(source, last, found);
    } else if (cased && !combine) found.set(fitnessName, fitnessFrom(definition, results));
    else if (typeof last === "number") found.set(fitnessName, last);
    else throw new InputError(`${source} must give an answer such as { ${wanted.join(", ")} }, not ${described(last)}`);

    if (![...found.values()].every(Number.isFinite)) return { fitness: Number.NaN, results };
    const missing = wanted.find((name) => !found.has(name));
    if (missing) {
      const shape = cased && !combine ? ["error", ...wanted.slice(1)] : wanted;
      throw new InputError(
        `${combine ? source : scorer} gave no "${missing}": its answer must be such as { ${shape.join(", ")} }`,
      );
    }
    const numberNamed = (name: string): number =>
      isProgramNumber(name) ? forest[name](root) : Number(found.get(name));
    return {
      fitness: numberNamed(fitnessName),
      columns: Object.fromEntries(names.map((name) => [name, [numberNamed(name)]])),
      results,
    };
  };
}
