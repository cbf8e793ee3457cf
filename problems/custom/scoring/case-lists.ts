import { InputError } from "../../../core/input-error.ts";
import type { CaseChoice } from "../../../core/problem.ts";
import { Random, type RandomKey } from "../../../core/random.ts";
import { type CheckedDefinition, checkedCases } from "../definition.ts";

/** The cases that a batch is scored on. A problem without any has one, which is `undefined`. */
export interface CaseList {
  readonly cases: unknown[];
  /** Their places among all the cases, if they are a sample. */
  readonly places?: Int32Array;
  /** Of the `random` that a simulation gets. */
  readonly key: RandomKey;
  readonly generation?: number;
}

/** All the cases for a seed. The last ones drawn are kept, as drawing may be costly. */
export function allCases({ cases = [undefined] }: CheckedDefinition): (seed: number) => unknown[] {
  let latest: { readonly seed: number; readonly cases: unknown[] } | undefined;
  return (seed) => {
    if (typeof cases !== "function") return cases as unknown[];
    if (latest?.seed !== seed)
      latest = { seed, cases: checkedCases("cases", cases(new Random({ seed, purpose: "cases" }))) };
    return latest.cases;
  };
}

export function caseListOf(
  definition: CheckedDefinition,
  all: unknown[],
  seed: number,
  choice: CaseChoice = {},
): CaseList {
  const { cases, casesAt, heldOut, noisy } = definition;
  const { sample: places, generation = cases === undefined && casesAt ? 0 : undefined } = choice;
  const key = { seed, purpose: "simulation", generation: noisy && generation !== undefined ? generation + 1 : 0 };
  if (choice.heldOut) {
    if (!heldOut) throw new InputError("the problem has no held-out cases");
    return { cases: heldOut as unknown[], key: { seed, purpose: "held-out simulation" } };
  }
  if (places?.some((place) => place >= all.length))
    throw new InputError("with a sample, every seed must draw as many cases");
  if (places) return { cases: Array.from(places, (place) => all[place]), places, key, generation };
  if (!casesAt || generation === undefined) return { cases: all, key, generation };
  const random = new Random({ seed, purpose: "cases of a generation", generation });
  return { cases: checkedCases("casesAt's result", casesAt(generation, random)), key, generation };
}
