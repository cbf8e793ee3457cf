import type { Cases } from "../evaluation/cases.ts";
import type { Subtrees } from "../evaluation/subtrees.ts";
import type { Refiner } from "../problem.ts";
import type { Forest, Node } from "../program/forest.ts";
import { admissible, type Limits } from "../program/limits.ts";
import { parseInto } from "../program/text/text-form.ts";
import type { Random } from "../random.ts";
import type { Selection, Selector } from "../selection/selection.ts";
import { type DepthRange, foundingTree } from "../variation/random-trees.ts";
import type { Crossover, Mutation } from "../variation/variation.ts";
import type { Population } from "./population.ts";

/** How one deme makes its programs. */
export interface Breeding extends Limits {
  readonly initialDepth: DepthRange;
  /** As text. They take the deme's first places in generation 0. */
  readonly initialPrograms: readonly string[];
  readonly selection: Selection;
  readonly crossover: Crossover;
  readonly mutation: Mutation;
  readonly crossoverRate: number;
  readonly mutationRate: number;
  readonly elite: number;
}

/** What a breeder works with. */
export interface BreedingContext {
  readonly forest: Forest;
  readonly seed: number;
  readonly deme: number;
  /** The deme's share of the experiment's population. */
  readonly size: number;
  readonly breeding: Breeding;
  readonly cases: Cases;
  readonly refine?: Refiner;
  /** Those of a problem that declares them, and whose cases do not vary. */
  readonly subtrees?: () => Subtrees | undefined;
  /** @internal Begins to score a program that is sure to be among the offspring. False if no more can begin now. */
  readonly scoreEarly?: (root: Node) => boolean;
}

/** Programs that await their fitness. */
export interface Offspring {
  readonly roots: Int32Array;
  /** After generation 0: for each, the places of the parent that gave its root and of the other, or -1 for none. */
  readonly parents?: Int32Array;
  readonly mates?: Int32Array;
  /** Set if no parent survives but as a copy among `roots`, which spares scoring the parents again where cases vary. */
  readonly replaceAll?: boolean;
  /** The next generation, given `roots` with their fitness and columns, and the last one scored on the same cases. */
  survivors(evaluated: Population, parents: Population): Population;
}

/** What a breeder remembers from one generation to the next, besides the population. */
export interface BreederState {
  /** Plain data and typed arrays, with no node in it. */
  readonly data?: unknown;
  /** The engine keeps their programs alive, and renumbers them with the forest. */
  readonly individuals?: Population;
}

/** One generation's step, for a whole deme or for one block of a grid. */
export interface Breeder {
  seed(): Offspring;
  breed(population: Population, generation: number): Offspring;
  /** @internal The part of the next `breed` that other blocks wait for. Its `survivors` fill only those places. */
  breedEdge?(population: Population, generation: number): Offspring;
  /** Called after each generation. What it gives must not be changed later, as a snapshot may still be made of it. */
  save?(): BreederState;
  /** Called with the last state saved, before each `breed`: the forest may be renumbered, or another one. */
  restore?(state: BreederState): void;
  /** The population with migrants in it, in place of the migration's `replace`. */
  admit?(population: Population, migrants: Population): Population;
}

/** Makes the breeder of one deme. */
export type BreederFactory = (context: BreedingContext) => Breeder;

export const NOBODY = -1;

/** Makes offspring by a deme's operators and rates, and holds them all to its limits. */
export class OffspringBuffer {
  readonly roots: Int32Array;
  /** For each child, the place of the parent that gave its root, and of the other parent or `NOBODY`. */
  readonly parents: Int32Array;
  readonly mates: Int32Array;
  count = 0;
  private readonly forest: Forest;
  private readonly breeding: Omit<Breeding, "selection" | "crossover" | "mutation" | "elite">;
  private readonly refine?: Refiner;
  private readonly cross: ReturnType<Crossover>;
  private readonly mutate: ReturnType<Mutation>;

  constructor({ forest, breeding, refine }: BreedingContext, capacity: number) {
    this.forest = forest;
    // Settings are merged by spreading, which gives each run's a new shape, and V8 would compile the hot loop again.
    const { initialPrograms, initialDepth, crossoverRate, mutationRate, maxDepth, maxSize } = breeding;
    this.breeding = { initialPrograms, initialDepth, crossoverRate, mutationRate, maxDepth, maxSize };
    this.refine = refine;
    this.cross = breeding.crossover(forest, breeding);
    this.mutate = breeding.mutation(forest, breeding);
    this.roots = new Int32Array(capacity);
    this.parents = new Int32Array(capacity);
    this.mates = new Int32Array(capacity);
  }

  /** The program for one place of generation 0. */
  founder(random: Random, index: number): Node {
    const { forest, breeding } = this;
    if (index < breeding.initialPrograms.length) return parseInto(forest, breeding.initialPrograms[index]);
    return this.refined(random, foundingTree(forest, random, breeding.initialDepth, breeding));
  }

  /** One breeding step: two children by crossover with a mate, or one by mutation or copying. */
  reproduce(random: Random, roots: Int32Array, parent: number, findMate: Selector): void {
    const { crossoverRate, mutationRate } = this.breeding;
    const draw = random.float();
    if (draw < crossoverRate) {
      const mate = findMate(random, roots[parent]);
      const children = this.cross(random, roots[parent], roots[mate]);
      this.admit(this.vetted(random, children[0], roots[parent]), parent, mate);
      this.admit(this.vetted(random, children[1], roots[mate]), mate, parent);
    } else if (draw < crossoverRate + mutationRate) {
      this.admit(this.vetted(random, this.mutate(random, roots[parent]), roots[parent]), parent, NOBODY);
    } else {
      this.admit(roots[parent], parent, NOBODY);
    }
  }

  /** The first `count` children, whose `survivors` make the next generation. */
  offspring(survivors: Offspring["survivors"], count = this.count): Offspring {
    const { roots, parents, mates } = this;
    return { roots: roots.slice(0, count), parents: parents.slice(0, count), mates: mates.slice(0, count), survivors };
  }

  admit(root: Node, parent: number, mate: number): void {
    this.roots[this.count] = root;
    this.parents[this.count] = parent;
    this.mates[this.count++] = mate;
  }

  private vetted(random: Random, child: Node, parent: Node): Node {
    return this.refined(random, this.allowed(child) ? child : parent);
  }

  private refined(random: Random, root: Node): Node {
    if (!this.refine) return root;
    const better = this.refine(random, root);
    return this.allowed(better) ? better : root;
  }

  private allowed(root: Node): boolean {
    return admissible(this.forest, this.forest.checked(root), this.breeding);
  }
}

/** Refuses a choice that is not among the candidates. */
export function checkedPlace(place: number, candidates: number): number {
  if (place >>> 0 === place && place < candidates) return place;
  throw new RangeError(`the selection chose place ${place} of ${candidates} candidates`);
}
