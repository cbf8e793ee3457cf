import type { z } from "zod";
import { definePart, type noOptions, type PartFactory } from "../../core/parts/part.ts";
import type { Measure } from "../measure.ts";

/** The factory of a shipped measure that takes no options. */
export function builtInMeasure<const Name extends string, Summary, Shared = undefined>(
  measure: Measure<Name, Summary, Shared>,
): PartFactory<z.input<typeof noOptions>, Measure<Name, Summary, Shared>> {
  return definePart({
    role: "measure",
    name: measure.name,
    description: measure.meaning ?? measure.name,
    create: () => ({ ...measure }),
  });
}
