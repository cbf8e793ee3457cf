import { z } from "zod";
import { wholeNumber } from "../../core/options.ts";
import { definePart } from "../../core/part.ts";
import { booleanProblem, numbered } from "./boolean-problem.ts";

/** Even parity of 2 to 20 `bits`: true when an even number of the inputs are true. */
export const parity = definePart("parity", z.strictObject({ bits: wholeNumber(2, 20) }), ({ bits }) =>
  booleanProblem({
    name: `parity${bits}`,
    gates: ["and", "or", "nand", "nor"],
    inputs: numbered("d", bits),
    answer: (inputs) => ~inputs.reduce((odd, input) => odd ^ input),
  }),
);
