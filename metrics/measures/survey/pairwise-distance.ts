import { z } from "zod";
import { wholeNumber } from "../../../core/parts/options.ts";
import { definePart } from "../../../core/parts/part.ts";
import { lowestIndices } from "../../../core/population/population.ts";
import { overlapDistance } from "../../../core/program/distances.ts";
import { Forest } from "../../../core/program/forest.ts";
import { type PackedPrograms, pack, unpack } from "../../../core/program/pack.ts";
import { Random } from "../../../core/random.ts";
import { type Briefing, type Census, defineMeasure } from "../../measure.ts";
import { mean, mergeTallies, type Tally, tally } from "../tally.ts";

/** Every individual draws a lot of its own and the lowest make the sample, however the demes are divided. */
export interface Sampled {
  readonly lot: number;
  readonly deme: number;
  readonly index: number;
  readonly program: PackedPrograms;
}

const distance = overlapDistance();

function sampleOf({ forest, roots, seed, generation, deme, first }: Census, size: number): Sampled[] {
  const random = new Random({ seed, purpose: "pairwiseDistance", deme, generation });
  const lots = new Float64Array(roots.length).map((_, place) => random.forCell(first + place).float());
  return lowestIndices(lots, Math.min(size, roots.length)).map((place) => ({
    lot: lots[place],
    deme,
    index: first + place,
    program: pack(forest, [roots[place]]),
  }));
}

/** Each pair is measured by the actor that holds the later of the two. */
function squaredDistances({ forest, roots, deme, first }: Census, { shared }: Briefing<Sampled[]>): Tally {
  const isOwn = shared.map(
    (member) => member.deme === deme && member.index >= first && member.index < first + roots.length,
  );
  const needed = shared.slice(0, isOwn.lastIndexOf(true) + 1);
  // A census's forest may be read-only, so other actors' programs are compared in another.
  const common = isOwn.every(Boolean) ? forest : new Forest(forest.primitives, forest.tagged);
  const programs = needed.map(({ index, program }) =>
    common === forest ? roots[index - first] : unpack(common, program)[0],
  );
  const between = distance(common);
  const squares: number[] = [];
  for (const [later, root] of programs.entries()) {
    for (let earlier = 0; isOwn[later] && earlier < later; earlier++) {
      const apart = between(programs[earlier], root);
      squares.push(apart * apart);
    }
  }
  return tally(Float64Array.from(squares));
}

/** De Jong's mean squared edit distance 1 over pairs: all of those in a seeded `sample` of individuals (default 64). */
export const pairwiseDistance = definePart({
  role: "measure",
  name: "pairwiseDistance",
  description: "Mean squared edit distance between programs",
  schema: z.strictObject({ sample: wholeNumber(2, 2000).default(64) }),
  create: ({ sample }) =>
    defineMeasure({
      name: "pairwiseDistance",
      meaning: "The squared share of nodes in which two programs differ, on average",
      share: {
        summarize: (census) => sampleOf(census, sample),
        merge: (a: Sampled[], b: Sampled[]) =>
          [...a, ...b].sort((x, y) => x.lot - y.lot || x.deme - y.deme || x.index - y.index).slice(0, sample),
      },
      summarize: squaredDistances,
      merge: mergeTallies,
      value: mean,
    }),
});
