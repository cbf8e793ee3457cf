import type { Breeding } from "../core/breeding.ts";
import { Forest } from "../core/forest.ts";
import { messageOf, OptionError } from "../core/input-error.ts";
import { HARD_LIMITS, withinLimits } from "../core/limits.ts";
import { descriptionOf } from "../core/part.ts";
import type { Problem } from "../core/problem.ts";
import { parseInto } from "../core/text-form.ts";
import type { Measure } from "../metrics/measure.ts";
import type { DemePlan } from "./demes.ts";

/** How many nodes generation 0 may be expected to have. */
const MAX_FOUNDING_NODES = 200_000_000;

function refuse(option: string, complaint: string): never {
  throw new OptionError("evolve", option, complaint);
}

/** Refuses settings that are each valid but cannot work with this problem, or in this kind of deme. */
export function checkDeme(problem: Problem, { size, breeding, grid }: DemePlan, population: number): void {
  const { selection } = breeding;
  const method = descriptionOf(selection)?.kind ?? selection.name;
  if (grid && (selection.survival || selection.needs?.includes("deme"))) {
    refuse("selection", `${method} needs a whole deme, and makes no sense on a grid's neighbourhoods`);
  }
  if (selection.needs?.includes("cases") && !problem.cases)
    refuse("selection", `${method} needs per-case errors, which ${problem.name} lacks`);
  checkFounders(problem, breeding, population);
  checkInitialPrograms(problem, breeding, size);
}

export function checkMeasures(problem: Problem, demes: readonly DemePlan[], measures: readonly Measure[]): void {
  const names = new Set<string>();
  for (const { name, needs = [] } of measures) {
    if (names.has(name)) refuse("measures", `lists ${name} twice`);
    names.add(name);
    if (needs.includes("neighbors") && !demes.some(({ grid }) => grid))
      refuse("measures", `lists ${name}, which needs the cellular model`);
    if (needs.includes("cases") && !problem.cases)
      refuse("measures", `lists ${name}, which needs per-case errors that ${problem.name} lacks`);
  }
}

/** FULL trees grow exponentially with depth, so a careless range would fill the memory before the run began. */
function checkFounders(
  { primitives: { all, functions } }: Problem,
  { initialDepth: [min, max] }: Breeding,
  population: number,
): void {
  const meanArity = functions.reduce((sum, symbol) => sum + all[symbol].arity, 0) / functions.length;
  let fullSize = 0;
  let meanSize = 0;
  for (let level = 1; level <= max; level++) {
    fullSize = 1 + meanArity * fullSize;
    if (level >= min) meanSize += fullSize / (2 * (max - min + 1));
  }
  if (fullSize > HARD_LIMITS.maxSize || meanSize * population > MAX_FOUNDING_NODES) {
    refuse(
      "initialDepth",
      `of ${max} makes full trees of about ${fullSize.toPrecision(2)} nodes, too large for ${population} individuals`,
    );
  }
}

function checkInitialPrograms({ primitives }: Problem, breeding: Breeding, size: number): void {
  const { initialPrograms } = breeding;
  if (initialPrograms.length > size)
    refuse("initialPrograms", `lists ${initialPrograms.length} programs for a deme of ${size}`);
  if (initialPrograms.length === 0) return;
  const forest = new Forest(primitives);
  for (const [index, text] of initialPrograms.entries()) {
    try {
      if (!withinLimits(forest, parseInto(forest, text), breeding)) throw new Error("it is past the limits");
    } catch (error) {
      refuse("initialPrograms", `cannot take program ${index + 1}: ${messageOf(error)}`);
    }
  }
}
