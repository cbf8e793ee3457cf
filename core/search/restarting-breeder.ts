import { z } from "zod";
import type { Cases } from "../evaluation/cases.ts";
import { numberBetween, wholeNumber } from "../parts/options.ts";
import { definePart } from "../parts/part.ts";
import {
  type Breeder,
  type BreederFactory,
  type BreederState,
  type BreedingContext,
  checkedPlace,
  NOBODY,
  type Offspring,
  OffspringBuffer,
} from "../population/breeding.ts";
import { demeBreeder } from "../population/deme-breeder.ts";
import { fittestIndex, joined, lowestIndices, type Population, subset } from "../population/population.ts";
import type { Node } from "../program/forest.ts";
import { admissible, HARD_LIMITS } from "../program/limits.ts";
import { Random } from "../random.ts";
import type { Selector } from "../selection/selection.ts";
import { type Attempt, attemptNumbered, continued, luby } from "./attempt.ts";
import { firstSample, withCounterexamples } from "./sampled-cases.ts";
import { Semantics } from "./semantics.ts";
import { survivalOrder } from "./survivors.ts";

const flag = z.boolean({ error: "must be true or false" });

const schema = z.strictObject({
  /** The generations without progress that end the shortest attempt. Longer ones get a multiple. */
  patience: wholeNumber(1, 1_000_000_000).default(10),
  /** The most nodes that a child of the shortest attempt may grow to. */
  nodes: wholeNumber(1, HARD_LIMITS.maxSize).default(30),
  /** The share of `nodes` that is added for an attempt four times as long. It goes by the square root of the length. */
  growth: numberBetween(0, 100).default(1),
  /** A child may also be this many times as large as the attempt's best, unless outputs are known to be real numbers. */
  headroom: numberBetween(0, 100).default(0),
  /** How many survivors may have the same errors, or without those the same fitness, while others wait. */
  copies: wholeNumber(1, 1_000_000_000).default(1),
  /** Whether it follows subtrees' values where the problem has them, as the next two and `guidedMutation` need. */
  follow: flag.default(true),
  /** Whether it rejects a child that answers as another does, and is no smaller. */
  distinct: flag.default(true),
  /** Whether it replaces a child's subtrees by their smallest known equals. */
  simplify: flag.default(true),
});

type Options = z.output<typeof schema>;

/** How many breeding steps a generation may take for each place. A deme that finds little new so does less work. */
const STEPS_PER_PLACE = 1.5;
/** A larger deme's library grows faster, and a smaller one's slower. */
const USUAL_SIZE = 100;

interface State {
  readonly attempt: Attempt;
  /** The best fitness of the attempt, and of the earlier ones. */
  readonly leader: number;
  readonly record: number;
  /** The cases on which subtrees are followed, and for how many generations of the usual size they have been. */
  readonly sample?: Int32Array;
  readonly sampleAge: number;
}

/** A deme that keeps its programs small and different, and starts again when it stops making progress. */
export const restartingBreeder = definePart({
  role: "breeder",
  name: "restartingBreeder",
  description: "Attempts of small, distinct programs, with restarts",
  schema,
  create:
    (options): BreederFactory =>
    (context) =>
      context.breeding.selection.survival ? demeBreeder(context) : new RestartingBreeder(context, options),
});

class RestartingBreeder implements Breeder {
  private readonly context: BreedingContext;
  private readonly options: Options;
  private readonly buffer: OffspringBuffer;
  private readonly subtrees: ReturnType<NonNullable<BreedingContext["subtrees"]>>;
  private state: State = {
    attempt: attemptNumbered(1),
    leader: Number.NEGATIVE_INFINITY,
    record: Number.POSITIVE_INFINITY,
    sampleAge: 0,
  };

  constructor(context: BreedingContext, options: Options) {
    this.context = context;
    this.options = options;
    // The last crossover may give one child too many.
    this.buffer = new OffspringBuffer(context, context.size + 2);
    this.subtrees = options.follow ? context.subtrees?.() : undefined;
  }

  seed(): Offspring {
    return demeBreeder(this.context).seed();
  }

  save(): BreederState {
    return { data: this.state };
  }

  restore({ data }: BreederState): void {
    this.state = (data as State | undefined) ?? this.state;
  }

  breed(population: Population, generation: number): Offspring {
    const { seed, deme, breeding } = this.context;
    const { leader, record } = this.state;
    const random = new Random({ seed, purpose: "breeding", deme, generation });
    // An earlier attempt's best, or a migrant like it, would only take this attempt over and stall again.
    const rests = (place: number): boolean => population.fitness[place] < leader && population.fitness[place] >= record;
    const places = [...population.roots.keys()];
    const active = places.every(rests) ? places : places.filter((place) => !rests(place));
    const members = subset(population, active);
    const attempt = continued(this.state.attempt, members.fitness[fittestIndex(members.fitness)]);
    const breeds = breeding.crossoverRate + breeding.mutationRate > 0;
    if (breeds && attempt.idle > this.options.patience * luby(attempt.number)) return this.restart(random, attempt);
    this.state = { ...this.state, attempt };

    const semantics = this.semanticsFor(members, random);
    const sample = semantics && this.state.sample?.length !== this.subtrees?.caseCount ? semantics.cases : undefined;
    const select = breeding.selection(members, { generation, cases: this.context.cases, sample });
    const chosen = new Uint8Array(active.length);
    this.fill(members, active, semantics, random, (stream, partner) => {
      const place = checkedPlace(select(stream, partner), active.length);
      chosen[place] = 1;
      return place;
    });
    const { needs, readsSample } = breeding.selection;
    const cases = needs?.includes("cases") ? this.context.cases : readsSample ? sample : undefined;
    return this.buffer.offspring((children, parents) => {
      const resting = subset(parents, active.length < places.length ? places.filter(rests) : []);
      return this.survivors(joined(subset(parents, active), children), resting, chosen, cases);
    });
  }

  private restart(random: Random, attempt: Attempt): Offspring {
    const { buffer, context } = this;
    const { size, breeding } = context;
    this.state = { ...this.state, attempt: attemptNumbered(attempt.number + 1) };
    buffer.count = 0;
    while (buffer.count < size - breeding.elite)
      buffer.admit(buffer.founder(random, breeding.initialPrograms.length), NOBODY, NOBODY);
    return buffer.offspring((founders, parents) => this.withElite(founders, parents));
  }

  /** Brings the semantics up to date. The sample changes when a program seems right on it. */
  private semanticsFor({ roots }: Population, random: Random): Semantics | undefined {
    const { subtrees, context } = this;
    if (!subtrees) return undefined;
    const semantics = Semantics.of(context.forest);
    let { sample = firstSample(subtrees.caseCount, random), sampleAge } = this.state;
    this.state = { ...this.state, sample };
    if (!semantics.follow(subtrees, sample, sampleAge)) return undefined;
    const rows = sample.length < subtrees.caseCount ? semantics.cases.errors(roots) : [];
    const flawless = rows.findIndex((row) => row.every((error) => error === 0));
    if (flawless >= 0) {
      const next = withCounterexamples(sample, context.cases.errors([roots[flawless]])[0], random);
      if (next !== sample && semantics.follow(subtrees, next, 0)) [sample, sampleAge] = [next, 0];
    }
    this.state = { ...this.state, sample, sampleAge: sampleAge + context.size / USUAL_SIZE };
    return semantics;
  }

  /** Fills the buffer with children that are new to the deme, and within the attempt's size. */
  private fill(
    members: Population,
    places: number[],
    semantics: Semantics | undefined,
    random: Random,
    select: Selector,
  ): void {
    const { buffer, options } = this;
    const { forest, size, breeding } = this.context;
    const { roots, fitness } = members;
    // A real number can always be brought a little nearer by more nodes.
    const headroom = semantics?.approximates ? 0 : options.headroom;
    const length = Math.sqrt(luby(this.state.attempt.number));
    const maxSize = Math.max(
      options.nodes * (1 + options.growth * (length - 1)),
      headroom * forest.size(roots[fittestIndex(fitness)]),
    );
    semantics?.begin(roots, Math.min(Math.floor(maxSize), breeding.maxSize));
    const known = semantics?.generation?.known;
    const keyOf = (root: Node): number =>
      (options.distinct ? known?.sample.of(root)?.key : undefined) ?? forest.hashLow(root) >> 2;
    const smallest = new Map<number, number>();
    function isNew(root: Node): boolean {
      const key = keyOf(root);
      if (forest.size(root) >= (smallest.get(key) ?? Number.POSITIVE_INFINITY)) return false;
      smallest.set(key, forest.size(root));
      return true;
    }
    for (const root of roots) isNew(root);

    buffer.count = 0;
    for (let step = 0; buffer.count < size && step < STEPS_PER_PLACE * size; step++) {
      const first = buffer.count;
      buffer.reproduce(random, roots, select(random), select);
      const end = buffer.count;
      buffer.count = first;
      for (let index = first; index < end; index++) {
        const [made, parent, mate] = [buffer.roots[index], buffer.parents[index], buffer.mates[index]];
        const allowed = Math.max(maxSize, forest.size(roots[parent]));
        if (forest.same(made, roots[parent]) || forest.size(made) > (known ? 1.5 : 1) * allowed) continue;
        const simpler = options.simplify && known ? known.simplify(made) : made;
        const child = simpler === made || admissible(forest, simpler, breeding) ? simpler : made;
        if (forest.size(child) <= allowed && isNew(child))
          buffer.admit(child, places[parent], mate === NOBODY ? NOBODY : places[mate]);
      }
    }
    if (semantics) semantics.generation = undefined;
  }

  private survivors(pool: Population, resting: Population, chosen: Uint8Array, cases?: Cases): Population {
    const { size, breeding } = this.context;
    const rows = cases?.errors(pool.roots);
    const elite = Math.max(1, breeding.elite);
    const order = survivalOrder({ pool, parentCount: chosen.length, chosen, rows, copies: this.options.copies, elite });
    const places = Array.from(
      { length: size - Math.min(breeding.elite, resting.roots.length) },
      (_, index) => order[index % order.length],
    );
    return this.withElite(subset(pool, places), resting);
  }

  /** The attempt's individuals, and in the places left the best of the earlier ones. */
  private withElite(members: Population, earlier: Population): Population {
    const elite = subset(earlier, lowestIndices(earlier.fitness, this.context.size - members.roots.length));
    const bestOf = ({ fitness }: Population): number => fitness[fittestIndex(fitness)] ?? Number.POSITIVE_INFINITY;
    this.state = { ...this.state, leader: bestOf(members), record: bestOf(elite) };
    return elite.roots.length > 0 ? joined(members, elite) : members;
  }
}
