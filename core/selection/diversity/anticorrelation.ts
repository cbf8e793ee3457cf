import { z } from "zod";
import { numberBetween } from "../../parts/options.ts";
import { definePart } from "../../parts/part.ts";
import { ranks } from "../../ranks.ts";
import { eligiblePlaces } from "../groups.ts";
import { tournamentBy, worstScores } from "../scored.ts";
import type { Selection } from "../selection.ts";
import { usualTournamentSize } from "../selection.ts";

/** Sees everyone's outputs F, and then says how far one program's differ from them. */
type Novelty = (rows: readonly Float64Array[]) => (row: Float64Array) => number;

const options = z.strictObject({ size: usualTournamentSize, weight: numberBetween(0, 1000).default(0.25) });

/** Fitness and novelty come in unrelated units, so each counts by its rank. */
function rewarding(novelty: Novelty, { size, weight }: z.output<typeof options>): Selection {
  return tournamentBy(
    size,
    (candidates, { cases }) => {
      const outputs = cases.outputs(candidates.roots);
      const places = eligiblePlaces(candidates);
      const rows = places.map((place) => (isFiniteRow(outputs[place]) ? outputs[place] : undefined));
      const comparable = rows.filter((row) => row !== undefined);
      const noveltyOf = comparable.length > 0 ? novelty(comparable) : () => 0;
      // Outputs so large that their powers overflow give NaN, and earn nothing.
      const byNovelty = ranks(rows.map((row) => (row && noveltyOf(row)) || 0));
      const byFitness = ranks(places.map((place) => candidates.fitness[place]));
      const scores = worstScores(candidates);
      for (const [index, place] of places.entries()) scores[place] = byFitness[index] - weight * byNovelty[index];
      return scores;
    },
    { needs: ["cases"] },
  );
}

function isFiniteRow(row: Float64Array): boolean {
  for (let index = 0; index < row.length; index++) if (!Number.isFinite(row[index])) return false;
  return true;
}

function meansOf(rows: readonly Float64Array[]): Float64Array {
  const sums = new Float64Array(rows[0].length);
  for (const row of rows) for (let index = 0; index < row.length; index++) sums[index] += row[index];
  return sums.map((sum) => sum / rows.length);
}

/** Liu and Yao's penalty (Fᵢ − F̄) Σⱼ≠ᵢ (Fⱼ − F̄) comes to −(Fᵢ − F̄)². */
const squaredOffsets: Novelty = (rows) => {
  const means = meansOf(rows);
  return (row) => {
    let sum = 0;
    for (let index = 0; index < row.length; index++) sum += (row[index] - means[index]) * (row[index] - means[index]);
    return sum;
  };
};

/** With d = Fᵢ − F̄ and central moments m, meanⱼ (Fᵢ − Fⱼ)⁴ = d⁴ + 6d²m₂ − 4dm₃ + m₄, so no pair is visited. */
const rootQuartics: Novelty = (rows) => {
  const means = meansOf(rows);
  const [second, third, fourth] = Array.from({ length: 3 }, () => new Float64Array(means.length));
  for (const row of rows) {
    for (let index = 0; index < row.length; index++) {
      const d = row[index] - means[index];
      const share = (d * d) / rows.length;
      second[index] += share;
      third[index] += share * d;
      fourth[index] += share * d * d;
    }
  }
  return (row) => {
    let sum = 0;
    for (let index = 0; index < row.length; index++) {
      const d = row[index] - means[index];
      sum += Math.sqrt(Math.max(0, d * d * (d * d + 6 * second[index]) - 4 * d * third[index] + fourth[index]));
    }
    return sum;
  };
};

/** After McKay and Abbass: a bonus, of `weight` (default 0.25), for Σ (Fᵢ − F̄)² over the cases. */
export const negativeCorrelation = definePart({
  role: "selection",
  name: "negativeCorrelation",
  description: "Tournaments with a bonus for errors unlike the mean",
  schema: options,
  create: (given) => rewarding(squaredOffsets, given),
});

/** After McKay and Abbass: a bonus, of `weight` (default 0.25), for Σ √(meanⱼ (Fᵢ − Fⱼ)⁴) over the cases. */
export const rootQuartic = definePart({
  role: "selection",
  name: "rootQuartic",
  description: "Tournaments with a bonus for errors unlike the others'",
  schema: options,
  create: (given) => rewarding(rootQuartics, given),
});
