import { InputError, messageOf } from "../../core/input-error.ts";
import { configurationOf } from "../../core/parts/part.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import type { Problem } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import { HARD_LIMITS, type Limits, withinLimits } from "../../core/program/limits.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { meanFullSizes } from "../../core/variation/random-trees.ts";
import type { Measure, MeasuredRun } from "../../metrics/measure.ts";
import { refuse } from "./breeding-options.ts";
import type { DemePlan } from "./demes.ts";

/** How many nodes generation 0 may be expected to have. */
const MAX_FOUNDING_NODES = 200_000_000;

/** Refuses settings that are each valid but cannot work with this problem, or in this kind of deme. */
export function checkDeme(problem: Problem, { size, breeding, grid, custom }: DemePlan, population: number): void {
  const { selection } = breeding;
  const method = configurationOf(selection)?.kind ?? selection.name;
  if (grid && (selection.survival || selection.needs?.includes("deme"))) {
    refuse("selection", `${method} needs a whole deme, and makes no sense on a grid's neighbourhoods`);
  }
  if (selection.needs?.includes("cases") && !problem.cases)
    refuse("selection", `${method} needs per-case errors, which ${problem.name} lacks`);
  if (custom?.needs?.includes("cases") && !problem.cases)
    refuse("model", `${custom.name} needs per-case errors, which ${problem.name} lacks`);
  if (grid && problem.sampling?.informed)
    refuse("model", "is a grid, but an informed sample is drawn from a whole deme");
  checkFounders(problem, breeding, population);
  checkPrograms("initialPrograms", problem, breeding.initialPrograms, breeding, size);
}

export function checkMeasures(run: MeasuredRun, demes: readonly DemePlan[], measures: readonly Measure[]): void {
  const { problem } = run;
  const names = new Set<string>();
  for (const measure of measures) {
    const { name, needs = [] } = measure;
    const fault = measure.fault?.(run);
    if (fault) refuse("measures", `lists ${name}, which ${fault}`);
    if (names.has(name)) refuse("measures", `lists ${name} twice`);
    names.add(name);
    if (needs.includes("neighbors") && !demes.some(({ grid }) => grid))
      refuse("measures", `lists ${name}, which needs the cellular model`);
    if (needs.includes("cases") && !problem.cases)
      refuse("measures", `lists ${name}, which needs per-case errors that ${problem.name} lacks`);
  }
}

export function checkColumns(columns: readonly { readonly name: string }[]): void {
  const twice = columns.find(({ name }, index) => columns.findIndex((other) => other.name === name) < index);
  if (twice) throw new InputError(`two different columns are called "${twice.name}"`);
}

function checkFounders({ primitives: { types } }: Problem, breeding: Breeding, population: number): void {
  const {
    maxDepth,
    maxSize,
    initialDepth: [min, max],
  } = breeding;
  const least = types.within(maxDepth).smallest[types.root].size;
  const program = `program of the type "${types.names[types.root]}"`;
  if (least === Number.POSITIVE_INFINITY) {
    refuse(
      "maxDepth",
      `of ${maxDepth} is too small: the shallowest ${program} has depth ${types.shallowest(types.root)}`,
    );
  }
  if (least > maxSize) refuse("maxSize", `of ${maxSize} is too small: the smallest ${program} has ${least} nodes`);

  // FULL trees grow exponentially with depth, so a careless range would fill the memory before the run began.
  const fullSizes = meanFullSizes(types, max).slice(min);
  const fullSize = Math.max(...fullSizes);
  const meanSize = fullSizes.reduce((sum, size) => sum + size, 0) / (2 * fullSizes.length);
  if (fullSize > HARD_LIMITS.maxSize || meanSize * population > MAX_FOUNDING_NODES) {
    refuse(
      "initialDepth",
      `of ${max} makes full trees of about ${fullSize.toPrecision(2)} nodes, too large for ${population} individuals`,
    );
  }
}

/** Refuses programs that cannot join a deme of this size. */
export function checkPrograms(
  option: string,
  { primitives }: Problem,
  programs: readonly string[],
  limits: Limits,
  size: number,
): void {
  if (programs.length > size) refuse(option, `lists ${programs.length} programs for a deme of ${size}`);
  if (programs.length === 0) return;
  const forest = new Forest(primitives);
  for (const [index, text] of programs.entries()) {
    try {
      if (!withinLimits(forest, parseInto(forest, text), limits)) throw new Error("it is past the limits");
    } catch (error) {
      refuse(option, `cannot take program ${index + 1}: ${messageOf(error)}`);
    }
  }
}
