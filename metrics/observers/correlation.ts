import { filter, map, type OperatorFunction, pipe, scan } from "rxjs";
import { z } from "zod";
import { numberBetween, parseOptions, wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import type { RunFigures } from "../figures.ts";
import { spearman } from "../statistics/spearman.ts";
import { measuresAmong, nameOf, quantitySchema, read } from "./quantity.ts";
import { type StopRule, stopper } from "./stop-rule.ts";

const options = z.strictObject({ x: quantitySchema, y: quantitySchema, window: wholeNumber(3, 10_000).default(20) });
const bound = numberBetween(-1, 1).optional();

export interface Correlation {
  readonly generation: number;
  /** NaN where either series is constant. */
  readonly rho: number;
}

interface Window {
  readonly generation: number;
  readonly xs: readonly number[];
  readonly ys: readonly number[];
}

function slider({ x, y, window }: z.output<typeof options>): StopRule<Window>["update"] {
  return (before, figures) => ({
    generation: figures.generation,
    xs: [...(before?.xs ?? []), read(x, figures)].slice(-window),
    ys: [...(before?.ys ?? []), read(y, figures)].slice(-window),
  });
}

/** Spearman's correlation of `x` and `y` over the last `window` generations (default 20), from when there are so many. */
export function runningSpearman(given: z.input<typeof options>): OperatorFunction<RunFigures, Correlation> {
  const settings = parseOptions("runningSpearman", options, given);
  return pipe(
    scan<RunFigures, Window, undefined>(slider(settings), undefined),
    filter(({ xs }) => xs.length === settings.window),
    map(({ generation, xs, ys }) => ({ generation, rho: spearman(xs, ys) })),
  );
}

/** Ends a run when `runningSpearman` is first over `above` or under `below`. */
export const stopOnCorrelation = definePart({
  role: "stop rule",
  name: "stopOnCorrelation",
  description: "Ends a run when the correlation of two figures passes a bound",
  schema: options.extend({ above: bound, below: bound }).refine(({ above, below }) => (above ?? below) !== undefined, {
    path: ["above"],
    error: "must be given, unless below is",
  }),
  create: ({ above = 1, below = -1, ...settings }) =>
    stopper<Window>({
      name: `correlation of ${nameOf(settings.x)} and ${nameOf(settings.y)}`,
      measures: measuresAmong(settings.x, settings.y),
      update: slider(settings),
      met({ xs, ys }) {
        const rho = xs.length === settings.window ? spearman(xs, ys) : Number.NaN;
        return rho > above || rho < below;
      },
    }),
});
