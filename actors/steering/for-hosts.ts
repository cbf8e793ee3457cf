import { z } from "zod";
import { definePart } from "../../core/parts/part.ts";
import { measureSchema } from "../../metrics/measure.ts";
import type { Experiment } from "../experiment/experiment.ts";
import type { Plan } from "../experiment/plan.ts";
import type { Controller } from "./controller.ts";

/** Stands for a controller on a thread or a worker, which must take its measures and know its parts. */
export const absentController = definePart({
  role: "controller",
  name: "absentController",
  description: "a controller that runs in another process",
  schema: z.strictObject({
    measures: z.array(measureSchema).readonly().optional(),
    parts: z.array(z.custom<object>()).readonly().optional(),
  }),
  create: (options): Controller => ({ ...options, react: () => undefined }),
});

/** Controllers run beside the supervisor, so their own code need not be in a module. */
export function experimentForHosts({ experiment, controllers }: Plan): Experiment {
  return {
    ...experiment,
    stop: [],
    controllers: controllers.map(({ measures, parts }) => absentController({ measures, parts })),
  };
}
