import { z } from "zod";
import {
  type Descriptors,
  descriptorFault,
  descriptorsSchema,
  sameDescriptors,
} from "../../core/archive/descriptors.ts";
import { eliteBreeder } from "../../core/archive/elite-breeder.ts";
import { parseOptions } from "../../core/parts/options.ts";
import { configurationOf } from "../../core/parts/part.ts";
import type { Problem } from "../../core/problem.ts";
import { refuse } from "./breeding-options.ts";
import type { DemePlan } from "./demes.ts";
import { type CustomModel, defineModel } from "./models.ts";

/** An archive with the fittest program of each cell, for a whole run or an island. `population` is each generation's batch. */
export function mapElites(options: { readonly descriptors: Descriptors }): CustomModel {
  const { descriptors } = parseOptions("mapElites", z.strictObject({ descriptors: descriptorsSchema }), options);
  return defineModel({ name: "MAP-Elites", descriptors, breeder: eliteBreeder({ descriptors }) });
}

export function isMapElites(model: CustomModel | undefined): boolean {
  return model !== undefined && configurationOf(model.breeder)?.factory === eliteBreeder;
}

/** The axes of a run's archive, if its model or any of its islands keeps one. */
export function descriptorsOf(problem: Problem, demes: readonly DemePlan[]): Descriptors | undefined {
  const [first, ...others] = demes.map(({ custom }) => custom?.descriptors).filter((own) => own !== undefined);
  const fault = others.some((other) => !sameDescriptors(first, other))
    ? "has islands whose descriptors differ, but a run has one archive"
    : first && descriptorFault(first, problem);
  if (fault) refuse("model", fault);
  return first;
}
