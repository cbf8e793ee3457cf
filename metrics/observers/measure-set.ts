import { messageOf } from "../../core/input-error.ts";
import { isData } from "../../core/parts/plain-data.ts";
import { ANCESTORS, columnOf } from "../../core/population/columns.ts";
import { copyOf } from "../../core/population/population.ts";
import type { Node } from "../../core/program/forest.ts";
import { readOnly } from "../../core/program/read-only-forest.ts";
import type { Census, Measure } from "../measure.ts";

/** A summary, or why there is none: a measure that throws must not fail the run that it watches. */
export type Summarized = { readonly summary?: unknown } | { readonly error: string };

/** The values of a set's measures. They are told apart by identity, as two settings may use one name differently. */
export class Reading {
  readonly values = new Map<Measure, number>();
  /** Such a measure's value is NaN. */
  readonly errors = new Map<Measure, string>();

  byName(measures: readonly Measure[]): Record<string, number> {
    return Object.fromEntries(measures.map((measure) => [measure.name, this.values.get(measure) ?? Number.NaN]));
  }

  /** For a setting, which must not carry on without a measure that it depends on. */
  strictly(measures: readonly Measure[]): Record<string, number> {
    const failed = measures.find((measure) => this.errors.has(measure));
    if (failed)
      throw new Error(`the measure ${failed.name}, which a setting depends on, failed: ${this.errors.get(failed)}`);
    return this.byName(measures);
  }
}

/** A run's measures, taken together. Lists of summaries have one entry for each distinct way of summarizing. */
export class MeasureSet {
  readonly measures: readonly Measure[];
  readonly needsBest: boolean;
  private readonly summarizers: Measure[] = [];
  private readonly summarizerOf: number[];
  private readonly usersOwn: ReadonlySet<Measure>;

  constructor(measures: readonly Measure[]) {
    this.measures = measures;
    this.usersOwn = new Set(measures.filter((measure) => !isData(measure)));
    this.needsBest = measures.some(({ needs }) => needs?.includes("best"));
    this.summarizerOf = measures.map((measure) => {
      const twin = this.summarizers.findIndex((other) => summarizeAlike(measure, other));
      return twin >= 0 ? twin : this.summarizers.push(measure) - 1;
    });
  }

  /** The first round. */
  share(census: Census): Summarized[] {
    return this.summarizers.map((measure) =>
      measure.share ? find(() => measure.share?.summarize(this.copyFor(measure, census))) : {},
    );
  }

  mergeShares(lists: readonly (readonly Summarized[])[]): Summarized[] {
    return this.summarizers.map(({ share }, index) => (share ? mergeColumn(lists, index, share) : {}));
  }

  /**
   * The second round.
   * @param earlier Summaries for the same census under another briefing. Those that ignore the briefing are reused.
   */
  summarize(census: Census, best: Node, shares: readonly Summarized[], earlier?: readonly Summarized[]): Summarized[] {
    return this.summarizers.map((measure, index) => {
      if (earlier && !measure.share && !measure.needs?.includes("best")) return earlier[index];
      return find(() => measure.summarize(this.copyFor(measure, census), { best, shared: summaryIn(shares[index]) }));
    });
  }

  merge(lists: readonly (readonly Summarized[])[]): Summarized[] {
    return this.summarizers.map((measure, index) => mergeColumn(lists, index, measure));
  }

  read(summaries: readonly Summarized[], logBase: number): Reading {
    const reading = new Reading();
    for (const [index, measure] of this.measures.entries()) {
      try {
        reading.values.set(measure, measure.value(summaryIn(summaries[this.summarizerOf[index]]), { logBase }));
      } catch (error) {
        reading.errors.set(measure, messageOf(error));
      }
    }
    return reading;
  }

  /** Both rounds at once, for a population that one actor holds whole. */
  readAlone(census: Census, best: Node, logBase: number): Reading {
    return this.read(this.summarize(census, best, this.share(census)), logBase);
  }

  /** A user's measure that sorts, overwrites or builds on what it is shown must not change the run. */
  private copyFor(measure: Measure, census: Census): Census {
    const { needs = [] } = measure;
    if (!this.usersOwn.has(measure) && !needs.includes("ancestors")) return census;
    const { grid } = census;
    const forest = readOnly(census.forest);
    const seesGrid = grid && needs.includes("neighbors");
    return {
      ...census,
      ...copyOf(census),
      forest,
      ancestors: needs.includes("ancestors") ? Int32Array.from(columnOf(census, ANCESTORS.name)) : undefined,
      grid: seesGrid ? { block: grid.block, population: { ...copyOf(grid.population), forest } } : undefined,
    };
  }
}

function summarizeAlike(a: Measure, b: Measure): boolean {
  return a.summarize === b.summarize && a.merge === b.merge && a.share === b.share && `${a.needs}` === `${b.needs}`;
}

function find(summarize: () => unknown): Summarized {
  try {
    return { summary: summarize() };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

function summaryIn(summarized: Summarized): unknown {
  if ("error" in summarized) throw new Error(summarized.error);
  return summarized.summary;
}

/** Merges by halves, so that many actors cost n log n and not n². */
function mergeColumn(
  lists: readonly (readonly Summarized[])[],
  index: number,
  merger: Pick<Measure, "merge">,
): Summarized {
  const mergeRange = (from: number, to: number): unknown => {
    const middle = (from + to) >> 1;
    return middle === from
      ? summaryIn(lists[from][index])
      : merger.merge(mergeRange(from, middle), mergeRange(middle, to));
  };
  return find(() => mergeRange(0, lists.length));
}
