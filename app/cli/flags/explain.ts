import { type InputError, OptionError } from "../../../core/input-error.ts";

/** The library's options whose flags are not simply their names with dashes. */
const FLAGS: Readonly<Record<string, string>> = {
  "evolve crossoverRate": "--crossover",
  "evolve mutationRate": "--mutation",
  "evolve initialPrograms": "initialPrograms",
  "islands count": "--islands",
  "islands migration.every": "--migrate-every",
  "islands migration.rate": "--migration-rate",
  "islands migration.lag": "--migration-lag",
  "stopOnStagnation generations": "--stop-stagnant",
  "stopOnCollapse share": "the share in --stop-collapsed",
  "parity bits": "the N of parityN",
  "edgeList edges": "a deme in --topology",
};
const CALLS_WITH_FLAGS = new Set([
  "evolve",
  "resume",
  "fit",
  "runStudy",
  "run",
  "score",
  "cellular",
  "ant",
  "regression",
]);

export function flagFor(option: string): string {
  return `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** The error's message, with the flag that was typed in place of the library's option. */
export function explain(error: InputError): string {
  if (!(error instanceof OptionError) || error.complaint === "is not an option") return error.message;
  const option = error.option.replace(/(\.\d+)+$/, "");
  if (option === "size") return `--tournament ${error.complaint}`;
  const flag =
    FLAGS[`${error.call} ${option}`] ?? (CALLS_WITH_FLAGS.has(error.call) && !option.includes(".") && flagFor(option));
  return flag ? `${flag} ${error.complaint}` : error.message;
}
