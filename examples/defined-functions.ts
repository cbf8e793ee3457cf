// Koza's automatically defined functions on even-6-parity: each program evolves two helpers beside its main tree.
//   npx skerry run examples/defined-functions.ts --seed 1
import { defineExperiment, defineProblem, type Problem } from "skerry";

const BITS = 6;
const places = Array.from({ length: BITS }, (_, place) => place);

/** With no defined functions, it is the same problem for one plain tree. */
export function evenParity(definedFunctions?: Record<string, { arity: number }>): Problem {
  return defineProblem({
    name: "even-6-parity",
    cases: Array.from({ length: 1 << BITS }, (_, setting) => {
      const bits = places.map((place) => ((setting >> place) & 1) === 1);
      return { bits, even: bits.filter(Boolean).length % 2 === 0 };
    }),
    terminals: {
      d0: ({ bits }) => bits[0],
      d1: ({ bits }) => bits[1],
      d2: ({ bits }) => bits[2],
      d3: ({ bits }) => bits[3],
      d4: ({ bits }) => bits[4],
      d5: ({ bits }) => bits[5],
    },
    functions: { and: (a, b) => a && b, or: (a, b) => a || b, nand: (a, b) => !(a && b), nor: (a, b) => !(a || b) },
    definedFunctions,
    error: (output, { even }) => Number(output !== even),
  });
}

export default defineExperiment({
  problem: evenParity({ adf0: { arity: 2 }, adf1: { arity: 3 } }),
  preset: "burke",
  population: 1000,
});
