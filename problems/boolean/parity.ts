import { z } from "zod";
import { wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import { booleanProblem, numbered } from "./boolean-problem.ts";
import { GATES } from "./gates.ts";

/** Even parity of 2 to 20 `bits`: true when an even number of the inputs are true. */
export const parity = definePart({
  role: "problem",
  name: "parity",
  description: "Even parity of some bits",
  schema: z.strictObject({ bits: wholeNumber(2, 20) }),
  create: ({ bits }) =>
    booleanProblem({
      name: `parity${bits}`,
      gates: [GATES.and, GATES.or, GATES.nand, GATES.nor],
      inputs: numbered("d", bits),
      answer: (inputs) => ~inputs.reduce((odd, input) => odd ^ input),
    }),
});
