import type { Cases } from "../evaluation/cases.ts";
import { randomSample } from "../evaluation/down-sampling.ts";
import type { Subtrees } from "../evaluation/subtrees.ts";
import type { Forest, Node } from "../program/forest.ts";
import type { Random } from "../random.ts";
import { slabs } from "./subtrees/behavior.ts";
import { Library } from "./subtrees/library.ts";
import { Sample } from "./subtrees/sample.ts";
import { Stock } from "./subtrees/stock.ts";
import { type Survey, surveyOf } from "./subtrees/survey.ts";

/** A problem with up to `whole` cases is followed on all of them, and a larger one on a sample of `size`. */
export const SAMPLE = { whole: 256, size: 128, counterexamples: 32 };

/** How many subtrees the library has tried: at first, for each further generation, and at most. */
const LIBRARY = { first: 1000, step: 400, most: 200_000 };

/** What one generation knows of its subtrees' values. */
export interface Guidance {
  readonly stock: Stock;
  readonly survey?: Survey;
  readonly maxSize: number;
}

interface Followed {
  readonly places: string;
  readonly sample: Sample;
  readonly library: Library;
  readonly survey?: Survey;
}

/** Follows a deme's subtrees on a sample of the cases. All that it keeps follows from the sample and its age. */
export class Guide {
  /** While a generation is being bred. */
  guidance?: Guidance;
  /** Programs' errors on the sample. */
  readonly cases: Cases;
  private readonly forest: Forest;
  private followed?: Followed;
  private readonly rows = new Map<Node, Float64Array>();

  /** The one guide of a forest, through which a breeder and a mutation meet. */
  static of(forest: Forest): Guide {
    return forest.cached("guide", () => new Guide(forest));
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
    if (this.followed?.places !== places.join() || this.followed.library.tried > tries) {
      const spare = slabs(places.length);
      const evaluator = subtrees.on(places, spare);
      if (!evaluator) return false;
      const sample = new Sample(this.forest, evaluator, spare, places.length);
      const library = new Library(sample);
      library.extend(LIBRARY.first);
      this.followed = { places: places.join(), sample, library, survey: surveyOf(sample, library) };
      this.rows.clear();
    }
    this.followed.library.extend(tries);
    return true;
  }

  /** Whether programs give real numbers. */
  get approximates(): boolean {
    return this.followed?.survey?.types[this.forest.primitives.types.root].real ?? false;
  }

  /** Takes stock of a population, whose offspring may have this many nodes. */
  begin(roots: Int32Array, maxSize: number): void {
    const { sample, library, survey } = this.followed as Followed;
    this.guidance = {
      stock: new Stock(
        sample,
        library,
        roots,
        survey?.types.map(({ constant }) => constant),
      ),
      survey,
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

export function firstSample(caseCount: number, random: Random, size = SAMPLE.size): Int32Array {
  return randomSample(caseCount, caseCount <= Math.max(SAMPLE.whole, size) ? caseCount : size, random);
}

/** The sample with some of its cases replaced by ones that have an error. */
export function withCounterexamples(places: Int32Array, errors: Float64Array, random: Random): Int32Array {
  const wrong: number[] = [];
  for (let place = 0; place < errors.length; place++) if (errors[place] > 0) wrong.push(place);
  if (wrong.length === 0) return places;
  const added = randomSample(wrong.length, Math.min(wrong.length, SAMPLE.counterexamples), random);
  const kept = [...places];
  for (const _ of added) kept.splice(random.int(kept.length), 1);
  return Int32Array.from([...kept, ...added.map((index) => wrong[index])]);
}
