import { InputError } from "../../../core/input-error.ts";
import { type CheckedDefinition, hasCases, scorerOf } from "../definition.ts";
import { described } from "../language.ts";
import type { CaseResults } from "./case-runners.ts";

export function fitnessFrom(definition: CheckedDefinition, results: CaseResults): number {
  const { combine } = definition;
  if (!hasCases(definition)) return checkedFitness(scorerOf(definition), results.errors[0]);
  if (combine) return checkedFitness("combine", combine(checkedErrors(results).slice(), outputRow(results)));
  const { errors } = results;
  let sum = 0;
  // Two loops, so that each reads one kind of array.
  if (errors instanceof Float64Array)
    for (let index = 0; index < errors.length; index++) sum += checkedError(errors[index], index);
  else for (let index = 0; index < errors.length; index++) sum += checkedError(errors[index], index);
  return sum;
}

function checkedFitness(source: string, fitness: unknown): number {
  if (typeof fitness === "number") return fitness;
  const hint = described(fitness) === "an object" ? "; to give several, list them in objectives or descriptors" : "";
  throw new InputError(`${source} must give the fitness as a number, not ${described(fitness)}${hint}`);
}

export function checkedErrors({ errors }: CaseResults): Float64Array {
  const row = errors instanceof Float64Array ? errors : new Float64Array(errors.length);
  for (let index = 0; index < row.length; index++) row[index] = checkedError(errors[index], index);
  return row;
}

/** NaN passes: it marks the program as invalid. */
function checkedError(error: unknown, index: number): number {
  return typeof error !== "number" || error < 0 ? refuseError(error, index) : error;
}

function refuseError(error: unknown, index: number): never {
  throw new InputError(`the error of case ${index + 1} must be a number, 0 or more, not ${described(error)}`);
}

/** An output that is neither a number nor a Boolean is represented by its error. */
export function outputRow({ errors, outputs }: CaseResults): Float64Array {
  if (!Array.isArray(outputs)) return new Float64Array(outputs);
  return Float64Array.from(outputs, (output, index) =>
    Number(typeof output === "number" || typeof output === "boolean" ? output : errors[index]),
  );
}
