import { wave } from "../../interval.ts";
import { cosine, sine } from "../../kernel/sine.ts";
import type { RegressionFunction } from "../../regression-function.ts";

export const sin: RegressionFunction<"sin"> = {
  name: "sin",
  arity: 1,
  kernel: sine,
  derivatives: [({ slope, x, times, apply }) => [1, times(slope, apply(cosine, x))]],
  bounds: (x) => wave(sine, 0.25, x),
  spellings: { latex: "\\sin" },
  insertion: { weight: 1, argument: "scaled" },
};
