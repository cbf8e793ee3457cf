import type { Subtrees } from "../../core/evaluation/subtrees.ts";
import { type Answer, inputWords, WORD_BITS } from "./cases.ts";
import type { Gate } from "./gates.ts";

/** The gates and then the inputs of a Boolean problem, with a byte for each case. */
export function gateSubtrees(gates: readonly Gate[], inputCount: number, answer: Answer): Subtrees {
  return {
    caseCount: 1 << inputCount,
    on(places, spare) {
      const column = (bit: (place: number) => number): Uint8Array => Uint8Array.from(places, (place) => bit(place) & 1);
      const inputs = Array.from({ length: inputCount }, (_, input) =>
        column((place) => place >> (inputCount - 1 - input)),
      );
      const answers = column((place) => answer(inputWords(inputCount, place >> WORD_BITS)) >> place);
      const [off, on] = [column(() => 0), column(() => 1)];
      const choice = (args: readonly unknown[], source: number): Uint8Array =>
        (source > 0 ? args[source] : source === 0 ? off : on) as Uint8Array;
      return {
        apply(symbol, args) {
          if (symbol >= gates.length) return inputs[symbol - gates.length];
          const gate = gates[symbol];
          const [test, yes, no] = [args[0] as Uint8Array, choice(args, gate.yes), choice(args, gate.no)];
          const negated = gate.negated & 1;
          const results = spare.booleans();
          for (let at = 0; at < results.length; at++) results[at] = (test[at] & (yes[at] ^ no[at])) ^ no[at] ^ negated;
          return results;
        },
        errors(outputs) {
          const errors = spare.numbers();
          for (let at = 0; at < errors.length; at++) errors[at] = (outputs as Uint8Array)[at] ^ answers[at];
          return errors;
        },
      };
    },
  };
}
