import { messageOf } from "../../core/input-error.ts";
import { copyOf } from "../../core/population/population.ts";
import type { Node } from "../../core/program/forest.ts";
import type { Census, Measure } from "../measure.ts";

/** A summary, or why there is none: a measure that throws must not fail the run that it watches. */
export type Summarized = { readonly summary?: unknown } | { readonly error: string };

export interface Reading {
  readonly values: Record<string, number>;
  /** By measure name. Such a measure's value is NaN. */
  readonly errors: ReadonlyMap<string, string>;
}

/** A run's measures, taken together. Lists of findings have one entry for each distinct way of summarizing. */
export class MeasureSet {
  readonly measures: readonly Measure[];
  readonly needsBest: boolean;
  private readonly summarizers: Measure[] = [];
  private readonly summarizerOf: number[];

  constructor(measures: readonly Measure[]) {
    this.measures = measures;
    this.needsBest = measures.some(({ needs }) => needs?.includes("best"));
    this.summarizerOf = measures.map((measure) => {
      const twin = this.summarizers.findIndex((other) => summarizeAlike(measure, other));
      return twin >= 0 ? twin : this.summarizers.push(measure) - 1;
    });
  }

  /** The first round. */
  share(census: Census): Summarized[] {
    return this.summarizers.map((measure) =>
      measure.share ? find(() => measure.share?.summarize(copyFor(measure, census))) : {},
    );
  }

  mergeShares(lists: readonly (readonly Summarized[])[]): Summarized[] {
    return this.summarizers.map(({ share }, index) => (share ? mergeColumn(lists, index, share) : {}));
  }

  /**
   * The second round.
   * @param earlier Findings for the same census under another briefing. Those that ignore the briefing are reused.
   */
  summarize(census: Census, best: Node, shares: readonly Summarized[], earlier?: readonly Summarized[]): Summarized[] {
    return this.summarizers.map((measure, index) => {
      if (earlier && !measure.share && !measure.needs?.includes("best")) return earlier[index];
      return find(() => measure.summarize(copyFor(measure, census), { best, shared: summaryIn(shares[index]) }));
    });
  }

  merge(lists: readonly (readonly Summarized[])[]): Summarized[] {
    return this.summarizers.map((measure, index) => mergeColumn(lists, index, measure));
  }

  read(findings: readonly Summarized[], logBase: number): Reading {
    const values: Record<string, number> = {};
    const errors = new Map<string, string>();
    for (const [index, measure] of this.measures.entries()) {
      try {
        values[measure.name] = measure.value(summaryIn(findings[this.summarizerOf[index]]), { logBase });
      } catch (error) {
        values[measure.name] = Number.NaN;
        errors.set(measure.name, messageOf(error));
      }
    }
    return { values, errors };
  }

  /** Both rounds at once, for a population that one actor holds whole. */
  readAlone(census: Census, best: Node, logBase: number): Reading {
    return this.read(this.summarize(census, best, this.share(census)), logBase);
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

function summaryIn(finding: Summarized): unknown {
  if ("error" in finding) throw new Error(finding.error);
  return finding.summary;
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

/** A measure that sorts or overwrites what it is shown must not change the run. */
function copyFor({ needs }: Measure, census: Census): Census {
  const { grid } = census;
  const seesGrid = grid && needs?.includes("neighbors");
  return {
    ...census,
    ...copyOf(census),
    grid: seesGrid ? { block: grid.block, population: copyOf(grid.population) } : undefined,
  };
}
