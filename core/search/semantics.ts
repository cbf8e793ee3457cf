import type { Cases } from "../evaluation/cases.ts";
import type { Subtrees } from "../evaluation/subtrees.ts";
import type { Forest, Node } from "../program/forest.ts";
import { slabs } from "./subtrees/behavior.ts";
import { KnownSubtrees } from "./subtrees/known-subtrees.ts";
import { Library } from "./subtrees/library.ts";
import { Sample } from "./subtrees/sample.ts";
import { type Traits, traitsOf } from "./subtrees/traits.ts";

/** How many subtrees the library has tried: at first, for each further generation, and at most. */
const LIBRARY = { first: 1000, step: 400, most: 200_000 };
/** On how many of the smallest programs the problem's error must answer at once. */
const PROBES = 20;

/** What one generation knows of its subtrees' values. */
export interface GenerationSemantics {
  readonly known: KnownSubtrees;
  readonly traits?: Traits;
  readonly maxSize: number;
}

interface Followed {
  readonly places: string;
  readonly sample: Sample;
  readonly library: Library;
  readonly traits?: Traits;
}

/** Follows a deme's subtrees on a sample of the cases. All that it keeps follows from the sample and its age. */
export class Semantics {
  /** While a generation is being bred. */
  generation?: GenerationSemantics;
  /** Programs' errors on the sample. */
  readonly cases: Cases;
  private readonly forest: Forest;
  private followed?: Followed;
  /** The last sample on which errors could not be had at once. */
  private refused?: string;
  private readonly rows = new Map<Node, Float64Array>();

  /** A forest has one, which its breeder and its mutation share. */
  static of(forest: Forest): Semantics {
    return forest.cached("semantics", () => new Semantics(forest));
  }

  private constructor(forest: Forest) {
    this.forest = forest;
    const errors = (roots: ArrayLike<Node>): Float64Array[] => Array.from(roots, (root) => this.errorsOf(root));
    this.cases = { errors, outputs: errors };
    forest.listen(this);
  }

  /** Turns to a sample, which was drawn `age` generations ago. False if the problem's subtrees cannot be followed. */
  follow(subtrees: Subtrees, places: Int32Array, age: number): boolean {
    const tries = Math.min(LIBRARY.first + Math.floor(age * LIBRARY.step), LIBRARY.most);
    const key = places.join();
    if (key === this.refused) return false;
    if (this.followed?.places !== key || this.followed.library.tried > tries) {
      const spare = slabs(places.length);
      const sample = new Sample(this.forest, subtrees.on(places, spare), spare, places.length);
      const library = new Library(sample);
      library.extend(LIBRARY.first);
      // Found by trying: what scoring has learnt so far differs from host to host, and so must not decide.
      const programs = library.tables[this.forest.primitives.types.root].entries.slice(0, PROBES);
      if (!programs.every(({ behavior }) => sample.errorsAtOnce(behavior.values))) {
        this.refused = key;
        return false;
      }
      this.followed = { places: key, sample, library, traits: traitsOf(sample, library) };
      this.rows.clear();
    }
    this.followed.library.extend(tries);
    return true;
  }

  /** Whether programs give real numbers. */
  get approximates(): boolean {
    return this.followed?.traits?.types[this.forest.primitives.types.root].real ?? false;
  }

  /** Collects the subtrees of a population, whose offspring may have this many nodes. */
  begin(roots: Int32Array, maxSize: number): void {
    const { sample, library, traits } = this.followed as Followed;
    this.generation = {
      known: new KnownSubtrees(
        sample,
        library,
        roots,
        traits?.types.map(({ constant }) => constant),
      ),
      traits,
      maxSize,
    };
  }

  grown(): void {}

  compacted(): void {
    this.followed?.sample.forget();
    this.rows.clear();
  }

  private errorsOf(root: Node): Float64Array {
    const { sample } = this.followed as Followed;
    const row = this.rows.get(root) ?? sample.errors(sample.of(root)?.values);
    this.rows.set(root, row);
    return row;
  }
}
