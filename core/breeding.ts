import type { Forest, Node } from "./forest.ts";
import { type Limits, withinLimits } from "./limits.ts";
import type { Population } from "./population.ts";
import type { Random } from "./random.ts";
import { type DepthRange, rampedHalfAndHalf } from "./random-trees.ts";
import type { Selection } from "./selection.ts";
import type { Crossover, Mutation } from "./variation.ts";

/** How one deme makes its programs. */
export interface Breeding extends Limits {
  readonly initialDepth: DepthRange;
  readonly selection: Selection;
  readonly crossover: Crossover;
  readonly mutation: Mutation;
  readonly crossoverRate: number;
  readonly mutationRate: number;
  readonly elite: number;
}

/** Programs that await their fitness. */
export interface Brood {
  readonly roots: Int32Array;
  /** For each program, the parent that gave its root, or `NO_NODE`. */
  readonly parents: Int32Array;
  /** The next generation, given the fitness of each of `roots`. */
  survivors(fitness: Float64Array): Population;
}

/** One generation's step, for a whole deme or for one block of a grid. */
export interface Breeder {
  seed(): Brood;
  breed(population: Population, generation: number): Brood;
}

/** Makes offspring by a deme's operators and rates, and holds them all to its limits. */
export class Nursery {
  readonly roots: Int32Array;
  readonly parents: Int32Array;
  count = 0;
  private readonly forest: Forest;
  private readonly breeding: Breeding;
  private readonly cross: ReturnType<Crossover>;
  private readonly mutate: ReturnType<Mutation>;

  constructor(forest: Forest, breeding: Breeding, capacity: number) {
    this.forest = forest;
    this.breeding = breeding;
    this.cross = breeding.crossover(forest, breeding);
    this.mutate = breeding.mutation(forest, breeding);
    this.roots = new Int32Array(capacity);
    this.parents = new Int32Array(capacity);
  }

  /** A program for generation 0. One over the size limit is drawn again, a level shallower. */
  founder(random: Random): Node {
    for (let [min, max] = this.breeding.initialDepth; ; max--) {
      const root = rampedHalfAndHalf(this.forest, random, [Math.min(min, max), max]);
      if (withinLimits(this.forest, root, this.breeding)) return root;
    }
  }

  /** One breeding step: two children by crossover with a mate, or one by mutation or copying. */
  reproduce(random: Random, parent: Node, findMate: (random: Random) => Node): void {
    const { crossoverRate, mutationRate } = this.breeding;
    const draw = random.float();
    if (draw < crossoverRate) {
      const mate = findMate(random);
      const children = this.cross(random, parent, mate);
      this.admit(children[0], parent);
      this.admit(children[1], mate);
    } else {
      this.admit(draw < crossoverRate + mutationRate ? this.mutate(random, parent) : parent, parent);
    }
  }

  admit(child: Node, parent: Node): void {
    if (!(child >= 0 && child < this.forest.count)) throw new RangeError(`an operator gave ${child}, which is no node`);
    this.roots[this.count] = withinLimits(this.forest, child, this.breeding) ? child : parent;
    this.parents[this.count++] = parent;
  }
}

/** Turns a selection into a source of parents, and refuses a place that is not among the candidates. */
export function parentSource(selection: Selection, candidates: Population): (random: Random) => Node {
  const select = selection(candidates);
  const { roots } = candidates;
  return (random) => {
    const place = select(random);
    const parent: Node | undefined = roots[place];
    if (parent === undefined) throw new RangeError(`the selection chose place ${place} of ${roots.length} candidates`);
    return parent;
  };
}
