import { InputError, OptionError } from "../../core/input-error.ts";
import type { Breeding } from "../../core/population/breeding.ts";
import type { Replacement } from "../../core/population/replacement.ts";
import { squarestShape, type Torus } from "../../core/population/torus.ts";
import { fittest } from "../../core/selection/fittest.ts";
import { type BreedingOptions, inheritBreeding, MAX_POPULATION, refuse } from "./breeding-options.ts";
import { type Cellular, type CustomModel, DEFAULT_ISLANDS, type DemeOptions, type Model } from "./models.ts";

export interface Grid extends Torus {
  readonly replacement: Replacement;
}

/** One deme with nothing left open. */
export interface DemePlan {
  readonly size: number;
  readonly breeding: Breeding;
  readonly grid?: Grid;
  readonly custom?: CustomModel;
}

export interface IslandDefaults {
  readonly model: CustomModel;
  readonly breeding: Breeding;
}

export interface DemeDefaults {
  readonly population: number;
  readonly breeding: Breeding;
  /** In turn, for the islands that name no model of their own. Fewer islands take the last kinds. */
  readonly islands?: readonly IslandDefaults[];
}

/** Splits the population as the model asks. Each deme's own settings win over `chosen`, and those over the preset's. */
export function planDemes(
  model: Model,
  chosen: BreedingOptions & { population?: number },
  preset: DemeDefaults,
): DemePlan[] {
  const demes = demeOptionsOf(model);
  const sizes = sizesOf(demes, chosen.population, preset.population);
  const mateWithFittest = { ...preset.breeding, selection: fittest() };
  const open = demes.filter(({ model }) => !model);
  const kinds = preset.islands?.slice(-open.length);
  return demes.map((options, deme) => {
    const size = sizes[deme];
    const grid = options.model?.kind === "cellular" ? gridOf(options.model, size) : undefined;
    const island = options.model ? undefined : kinds?.[open.indexOf(options) % kinds.length];
    const inherited = grid ? mateWithFittest : (island ?? preset).breeding;
    const breeding = inheritBreeding(inheritBreeding(inherited, chosen), options);
    if (!grid && breeding.elite >= size)
      refuse("elite", `of ${breeding.elite} leaves no room for offspring in a deme of ${size}`);
    return { size, breeding, grid, custom: options.model?.kind === "custom" ? options.model : island?.model };
  });
}

function demeOptionsOf(model: Model): DemeOptions[] {
  if (model.kind !== "islands") return [{ model }];
  const count = model.count ?? model.demes?.length ?? DEFAULT_ISLANDS;
  if (model.demes && model.demes.length !== count) {
    throw new OptionError("islands", "count", `is ${count}, but ${model.demes.length} demes are listed`);
  }
  const demes = Array.from({ length: count }, (_, deme) => ({ ...model.each, ...model.demes?.[deme] }));
  if (demes.some((deme) => deme.model?.kind === "cellular" && (deme.model.blocks ?? 1) > 1)) {
    throw new OptionError("cellular", "blocks", "cannot be set for an island, which is always one actor");
  }
  return demes;
}

function sizesOf(demes: readonly DemeOptions[], chosen: number | undefined, preset: number): number[] {
  const ownSizes = demes.map(({ population, model }) =>
    model?.kind === "cellular" && model.grid ? (population ?? model.grid[0] * model.grid[1]) : population,
  );
  const fixed = ownSizes.reduce((sum: number, size) => sum + (size ?? 0), 0);
  if (fixed > MAX_POPULATION) throw new InputError(`a population of ${fixed} is past the limit of ${MAX_POPULATION}`);
  const open = ownSizes.filter((size) => size === undefined).length;
  const population = chosen ?? (open > 0 ? preset : fixed);
  const share = Math.floor((population - fixed) / open);
  if (open === 0 && population !== fixed) {
    const holder = demes.length > 1 ? "the islands hold" : "the grid holds";
    refuse("population", `is ${population}, but ${holder} ${fixed}`);
  }
  if (population - fixed < open) {
    const split = fixed > 0 ? `, less the ${fixed} in islands of their own size,` : "";
    refuse("population", `of ${population}${split} is too small for ${open} islands`);
  }
  // The first islands take one more each, until the remainder is used up.
  let remainder = (population - fixed) % open;
  return ownSizes.map((size) => size ?? share + (remainder-- > 0 ? 1 : 0));
}

function gridOf({ grid, neighborhood, replacement, blocks = 1 }: Cellular, size: number): Grid {
  const [width, height] = grid ?? squarestShape(size);
  if (size < 2) throw new InputError("a grid needs at least 2 cells");
  if (width * height !== size)
    throw new OptionError("cellular", "grid", `has ${width * height} cells for a population of ${size}`);
  if (!grid && height === 1)
    refuse(
      "population",
      `of ${size} is prime and fills no grid; choose another, or ask for a ring as a grid of ${size}x1`,
    );
  if (blocks > size) throw new OptionError("cellular", "blocks", `is ${blocks}, more than the grid's ${size} cells`);
  return { width, height, neighborhood, replacement };
}
