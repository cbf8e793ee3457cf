import { z } from "zod";
import { InputError } from "../../core/input-error.ts";
import type { RunFigures } from "../figures.ts";
import { type Measure, measureSchema } from "../measure.ts";

const FIGURES = ["best", "meanSize", "generation", "evaluations"] as const;

/** One number of each generation: a measure, or a figure that every run has. */
export type Quantity = Measure | (typeof FIGURES)[number];

export const quantitySchema: z.ZodType<Quantity, Quantity> = z.union([measureSchema, z.enum(FIGURES)], {
  error: `must be a measure, such as phenotypicEntropy(), or one of ${FIGURES.join(", ")}`,
});

export function read(quantity: Quantity, figures: RunFigures): number {
  if (typeof quantity === "string") return figures[quantity];
  if (Object.hasOwn(figures.measures, quantity.name)) return figures.measures[quantity.name];
  throw new InputError(`the run does not measure ${quantity.name}: add it to its measures`);
}

export function nameOf(quantity: Quantity): string {
  return typeof quantity === "string" ? quantity : quantity.name;
}

export function measuresAmong(...quantities: Quantity[]): Measure[] {
  return quantities.filter((quantity) => typeof quantity !== "string");
}
