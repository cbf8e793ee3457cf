import { InputError, messageOf } from "../../core/input-error.ts";
import { count } from "../../core/numbers.ts";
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
/** With tags no two of them share their storage, and each takes about 80 bytes. */
const MAX_TAGGED_NODES = 50_000_000;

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
    if (!needs.includes("tags")) continue;
    const nodes = demes.reduce((sum, { size, breeding }) => sum + size * founderSizes(problem, breeding).meanSize, 0);
    if (nodes > MAX_TAGGED_NODES) {
      refuse(
        "measures",
        `lists ${name}, which can follow ${count(MAX_TAGGED_NODES, "node")}, but generation 0 would have about ${nodes.toPrecision(2)}: lower its depth or the population`,
      );
    }
  }
}

export function checkColumns(columns: readonly { readonly name: string }[]): void {
  const twice = columns.find(({ name }, index) => columns.findIndex((other) => other.name === name) < index);
  if (twice) throw new InputError(`two different columns are called "${twice.name}"`);
}

/** What to expect of generation 0, half of which is FULL trees: the size of the deepest of those, and the mean. */
function founderSizes(
  { primitives }: Problem,
  { initialDepth: [min, max] }: Breeding,
): { fullSize: number; meanSize: number } {
  const fullSizes = meanFullSizes(primitives.types, max).slice(min);
  const meanSize = fullSizes.reduce((sum, size) => sum + size, 0) / (2 * fullSizes.length);
  return { fullSize: Math.max(...fullSizes), meanSize };
}

function checkFounders(problem: Problem, breeding: Breeding, population: number): void {
  const { types } = problem.primitives;
  const { maxDepth, maxSize, initialDepth } = breeding;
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
  const { fullSize, meanSize } = founderSizes(problem, breeding);
  if (fullSize > HARD_LIMITS.maxSize || meanSize * population > MAX_FOUNDING_NODES) {
    refuse(
      "initialDepth",
      `of ${initialDepth[1]} makes full trees of about ${fullSize.toPrecision(2)} nodes, too large for ${population} individuals`,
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
