import type { MonoTypeOperatorFunction } from "rxjs";
import { z } from "zod";
import { parseOptions, wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import type { RunFigures } from "../figures.ts";
import { type Fold, onsets } from "./fold.ts";
import { stopper } from "./stop-rule.ts";

const options = z.strictObject({ generations: wholeNumber(1, 1_000_000_000) });

function fold({ generations }: z.output<typeof options>): Fold<number> {
  return { update: (_, { generation, improvedAt }) => generation - improvedAt, met: (idle) => idle >= generations };
}

/** Passes the generation in which the run has gone `generations` without a new best, once for each such spell. */
export function stagnation<Event extends RunFigures>(given: z.input<typeof options>): MonoTypeOperatorFunction<Event> {
  return onsets(fold(parseOptions("stagnation", options, given)));
}

/** Ends a run at its first `stagnation`. */
export const stopOnStagnation = definePart({
  role: "stop rule",
  name: "stopOnStagnation",
  description: "Ends a run after some generations without a new best",
  schema: options,
  create: (settings) => stopper<number>({ name: "stagnation", ...fold(settings) }),
});
