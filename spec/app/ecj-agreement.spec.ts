import { describe, expect, it } from "vitest";
import { eventsOf, skerry } from "../command.ts";
import { sum } from "../plain-trees.ts";

// spec/release pins these runs' bits, so few are enough here. ECJ_RUNS=150 makes the comparison sharper.
const RUNS = Number(process.env.ECJ_RUNS ?? 20);
const FIGURES = [
  "best",
  "genotypes",
  "pseudoIsomorphs",
  "phenotypes",
  "phenotypicEntropy",
  "editDistance1",
  "editDistance2",
  "meanSize",
];

/** The mean and deviation of those figures in the last generation, as ECJ (commit dd6e538) gives them for Burke et al.'s settings. */
const ECJ = {
  ant: {
    runs: 500,
    means: [22.242, 464.548, 234.464, 40.314, 0.8199, 0.2352, 2.0833, 76.4479],
    sds: [10.9079, 22.8802, 64.5876, 9.3391, 0.2117, 0.1111, 1.4834, 22.3207],
  },
  parity5: {
    runs: 300,
    means: [7.6, 457.763, 68.01, 10.73, 0.7337, 0.1967, 1.0656, 106.197],
    sds: [1.932, 14.4011, 15.0467, 1.8588, 0.0944, 0.0874, 0.7243, 22.3111],
  },
  koza1: {
    runs: 300,
    means: [0.0069, 313.29, 136.067, 251.337, 2.0336, 0.2979, 1.7699, 21.6252],
    sds: [0.0176, 109.658, 54.0845, 110.219, 0.4284, 0.1511, 1.2002, 10.1392],
  },
};

describe("the burke preset", () => {
  it.each(Object.keys(ECJ))("ends within four standard errors of ECJ on %s", { tags: "slow" }, async (problem) => {
    const { stdout } = await skerry(
      `run ${problem} --preset burke --runs ${RUNS} --seed 1 --measures ${FIGURES.slice(1, -1)} --threads 1 --json`,
    );
    const finals = [
      ...new Map(eventsOf(stdout, "generation").map((event) => [event.run, { ...event, ...event.measures }])).values(),
    ];
    const { runs, means, sds } = ECJ[problem];
    expect(finals).toHaveLength(RUNS);
    for (const [index, name] of FIGURES.entries()) {
      const mean = sum(finals.map((final) => final[name])) / RUNS;
      const variance = sum(finals.map((final) => (final[name] - mean) ** 2)) / (RUNS - 1);
      const errors = (mean - means[index]) / Math.sqrt(variance / RUNS + sds[index] ** 2 / runs);
      expect(Math.abs(errors), `${name}: ${mean} against ${means[index]}`).toBeLessThan(4);
    }
  });
});
