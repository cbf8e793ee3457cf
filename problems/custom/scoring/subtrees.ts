import type { CaseValues, Subtrees } from "../../../core/evaluation/subtrees.ts";
import type { CheckedDefinition } from "../definition.ts";
import { type Callback, type Language, type Operation, titleOf } from "../language.ts";
import { ColumnFunction } from "./column-function.ts";
import { boxed, type Storage } from "./columns.ts";

const MOST_FIELDS = 16;

/** A lazy function is pure too, so it may be given arguments that are worked out already. */
function eager({ kind, apply }: Operation): Callback {
  const call = apply as Callback;
  return kind === "lazy" ? (example, ...values) => call(example, ...values.map((value) => () => value)) : call;
}

/** For a problem with an `error` that is simply called: its subtrees' values on some cases. */
export function pureSubtrees({ operations }: Language, { error }: CheckedDefinition): (all: unknown[]) => Subtrees {
  const functions = operations.map((operation) => new ColumnFunction(titleOf(operation), eager(operation)));
  const errorFunction = new ColumnFunction("error", error as Callback);
  return (all) => ({
    caseCount: all.length,
    on(places, spare) {
      const cases = Array.from(places, (place) => all[place]);
      const column = (storage: Storage): CaseValues =>
        storage === "anything" ? new Array(cases.length) : spare[storage]();
      return {
        apply: (symbol, args) =>
          functions[symbol].over(operations[symbol].kind === "function" ? args : [cases, ...args], column),
        fields: () =>
          Object.keys(typeof cases[0] === "object" ? (cases[0] ?? {}) : {})
            .slice(-MOST_FIELDS)
            .map((key) => cases.map((example) => Object(example)[key])),
        errors(outputs) {
          const errors = errorFunction.over([outputs, cases], column);
          return errors instanceof Float64Array ? errors : Float64Array.from(boxed(errors), Number);
        },
      };
    },
  });
}
