import { defaultsOf } from "../../../core/parts/options.ts";
import type { Problem } from "../../../core/problem.ts";
import { ant, multiplexer, parity } from "../../../parts.ts";
import { blaming, flagGroup, number, text } from "./flag.ts";
import { choicesOf } from "./parts.ts";

export const antFlags = flagGroup({
  heading: "The ant",
  calls: ["ant"],
  defaults: defaultsOf(ant.schema),
  flags: {
    steps: { ...number, help: "its budget of moves and turns" },
    trail: { ...text("<file>"), help: "a picture of # and .", default: "Santa Fe" },
  },
});

const NAMED: Readonly<Record<string, () => Problem>> = {
  ...choicesOf<Problem>("problem"),
  mux6: () => multiplexer({ addressBits: 2 }),
  mux11: () => multiplexer({ addressBits: 3 }),
  mux20: () => multiplexer({ addressBits: 4 }),
};

export const PROBLEM_NAMES = [...Object.keys(NAMED), "parityN"].join(", ");

/** What makes the problem of this name, if there is one. The options are for the ant alone. */
export function builtInProblem(name: string): ((options: Parameters<typeof ant>[0]) => Problem) | undefined {
  const bits = /^parity(\d+)$/.exec(name)?.[1];
  if (bits) return () => blaming("the N of parityN", () => parity({ bits: Number(bits) }));
  if (name === "ant") return ant;
  return Object.hasOwn(NAMED, name) ? () => NAMED[name]() : undefined;
}
