import type { MonoTypeOperatorFunction } from "rxjs";
import { z } from "zod";
import { parseOptions, probability, wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import type { RunFigures } from "../figures.ts";
import { type Fold, onsets } from "./fold.ts";
import { measuresAmong, nameOf, quantitySchema, read } from "./quantity.ts";
import { stopper } from "./stop-rule.ts";

const options = z
  .strictObject({
    measure: quantitySchema,
    share: probability.optional(),
    below: z.number({ error: "must be a number" }).optional(),
    generations: wholeNumber(1, 1_000_000_000).default(1),
  })
  .refine(({ share, below }) => share === undefined || below === undefined, {
    path: ["below"],
    error: "must not be given together with share",
  });

export interface Decline {
  readonly peak: number;
  /** How many generations in a row have been low. */
  readonly low: number;
}

function fold({ measure, share = 0.5, below, generations }: z.output<typeof options>): Fold<Decline> {
  return {
    update({ peak, low } = { peak: 0, low: 0 }, figures) {
      const value = read(measure, figures);
      if (!Number.isFinite(value)) return { peak, low: 0 };
      const isLow = below === undefined ? peak > 0 && value <= share * peak : value < below;
      return { peak: Math.max(peak, value), low: isLow ? low + 1 : 0 };
    },
    met: ({ low }) => low >= generations,
  };
}

/**
 * Passes the generation in which a measure has been low for `generations` in a row (default 1), once for each such
 * spell. Low is at most `share` of its peak so far (default 0.5), or else less than `below`.
 */
export function collapse<Event extends RunFigures>(given: z.input<typeof options>): MonoTypeOperatorFunction<Event> {
  return onsets(fold(parseOptions("collapse", options, given)));
}

/** Ends a run at its first `collapse`. */
export const stopOnCollapse = definePart({
  role: "stop rule",
  name: "stopOnCollapse",
  description: "Ends a run when a measure falls to a share of its peak",
  schema: options,
  create: (settings) =>
    stopper<Decline>({
      name: `collapse of ${nameOf(settings.measure)}`,
      measures: measuresAmong(settings.measure),
      ...fold(settings),
    }),
});
