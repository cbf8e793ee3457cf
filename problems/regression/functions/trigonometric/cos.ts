import { wave } from "../../interval.ts";
import { cosine, sine } from "../../kernel/sine.ts";
import type { RegressionFunction } from "../../regression-function.ts";

export const cos: RegressionFunction<"cos"> = {
  name: "cos",
  arity: 1,
  kernel: cosine,
  derivatives: [({ slope, x, times, apply }) => [-1, times(slope, apply(sine, x))]],
  bounds: (x) => wave(cosine, 0, x),
  spellings: { latex: "\\cos" },
  insertion: { weight: 1, argument: "scaled" },
};
