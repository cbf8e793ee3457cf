import { z } from "zod";
import { wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import { booleanProblem, numbered } from "./boolean-problem.ts";
import { GATES } from "./gates.ts";

/** The data input that the address names, `a0` being its low bit. 1 to 4 `addressBits` give mux3, 6, 11 and 20. */
export const multiplexer = definePart({
  role: "problem",
  name: "multiplexer",
  description: "The data input that an address names",
  schema: z.strictObject({ addressBits: wholeNumber(1, 4) }),
  create: ({ addressBits }) => {
    const inputs = [...numbered("a", addressBits), ...numbered("d", 1 << addressBits)];
    /** The choice that the address bits from `bit` up make, when those below it spell `address`. */
    const addressed = (words: Int32Array, bit: number, address: number): number =>
      bit === addressBits
        ? words[addressBits + address]
        : (words[bit] & addressed(words, bit + 1, address + (1 << bit))) |
          (~words[bit] & addressed(words, bit + 1, address));
    return booleanProblem({
      name: `mux${inputs.length}`,
      gates: [GATES.and, GATES.or, GATES.not, GATES.if],
      inputs,
      answer: (words) => addressed(words, 0, 0),
    });
  },
});
