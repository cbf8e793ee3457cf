import { summarize } from "../../metrics/statistics/summary.ts";
import { type Check, type Claim, checkAlike, checkLower } from "../analysis/claims.ts";
import type { Findings } from "../analysis/findings.ts";
import type { FinishedRun } from "../analysis/finished-run.ts";
import { withinDemes } from "../saved/run-record.ts";

const PERIODS = { early: [1, 50], late: [51, 200] } as const;
const MIGRATION_EVERY = 10;
const BY_PERIOD = "Each run gives its median over the early generations (1 to 50), and over the late ones (51 to 200).";
const BY_RACE =
  "The finishing line is the median of the panmictic runs' final best. A run that does not reach it counts as slowest.";

type Period = keyof typeof PERIODS;

export async function folinoClaims(findings: Findings): Promise<Claim[]> {
  const { problems } = findings;
  const claims: Claim[] = [];

  function typical(problem: string, model: string, series: string, period: Period): Promise<number[]> {
    const [first, last] = PERIODS[period];
    return findings.sample(
      { problem, model },
      (run) => summarize(run.series(series).subarray(first, last + 1)).quartiles.value,
    );
  }

  async function byPeriod(
    check: (problem: string, period: Period) => Promise<Check>,
    among = problems,
  ): Promise<Check[]> {
    const checks: Check[] = [];
    for (const problem of among) checks.push(await check(problem, "early"), await check(problem, "late"));
    return checks;
  }

  function lower(series: string, first: string, second: string, among = problems): Promise<Check[]> {
    return byPeriod(async (problem, period) => {
      const samples = [await typical(problem, first, series, period), await typical(problem, second, series, period)];
      return checkLower(`${problem}, ${period}: ${first} against ${second}`, samples[0], samples[1]);
    }, among);
  }

  async function lowestOfAll(series: string, grid: string): Promise<Check[]> {
    return [...(await lower(series, grid, "panmictic")), ...(await lower(series, grid, "islands"))];
  }

  function level(series: string, model: string, bounds: Pick<Check, "above" | "below">): Promise<Check[]> {
    return byPeriod(async (problem, period) => {
      const estimate = summarize(await typical(problem, model, series, period)).mean;
      return { where: `${problem}, ${period}`, statistic: `mean of ${series}`, estimate, ...bounds };
    });
  }

  async function alike(problem: string, period: Period): Promise<Check> {
    const ofIslands = await typical(problem, "islands", "genotypicEntropy", period);
    const ofOneDeme = await typical(problem, "panmictic", "genotypicEntropy", period);
    return checkAlike(`${problem}, ${period}`, ofIslands, ofOneDeme, 0.05);
  }

  async function race(problem: string, model: string, by: "generationsTo" | "evaluationsTo"): Promise<Check> {
    const rival = { problem, model: "panmictic" };
    const line = summarize(await findings.sample(rival, (run) => run.at("bestOfRun"))).quartiles.value;
    // A grid runs on to twice the evaluations, and what it finds there was not open to its rival.
    const budget = summarize(await findings.sample(rival, (run) => run.at("evaluations"))).max;
    const time = (run: FinishedRun): number =>
      by === "evaluationsTo" && run.evaluationsTo(line) > budget ? Number.POSITIVE_INFINITY : run[by](line);
    const where = `${problem}: ${model} against panmictic`;
    return checkLower(where, await findings.sample({ problem, model }, time), await findings.sample(rival, time));
  }

  async function jagged(problem: string): Promise<Check> {
    const estimate = summarize(await findings.sample({ problem, model: "islands" }, jumpAtMigrations)).mean;
    return { where: problem, statistic: "mean step at a migration, less that at other times", estimate, above: 0 };
  }

  async function claim(statement: string, method: string, checks: Promise<Check[]>): Promise<void> {
    claims.push({ statement, method, checks: await checks });
  }
  const onEach = (check: (problem: string) => Promise<Check>): Promise<Check[]> => Promise.all(problems.map(check));

  for (const policy of ["direct", "greedy"]) {
    const grid = `cellular-${policy}`;
    await claim(
      `A ${policy} grid has the lowest phenotypic entropy.`,
      BY_PERIOD,
      lowestOfAll("phenotypicEntropy", grid),
    );
    await claim(`A ${policy} grid has the lowest phenotypic deviation.`, BY_PERIOD, lowestOfAll("phenotypicSd", grid));
    await claim(
      `On a ${policy} grid, most neighbours have equal fitness.`,
      BY_PERIOD,
      level("phenotypicTransitions", grid, { below: 0.5 }),
    );
    await claim(`A ${policy} grid has the lowest genotypic entropy.`, BY_PERIOD, lowestOfAll("genotypicEntropy", grid));
    await claim(
      `A ${policy} grid has a higher genotypic deviation than one deme.`,
      BY_PERIOD,
      lower("genotypicSd", "panmictic", grid),
    );
    await claim(
      `On a ${policy} grid, nearly all neighbours differ in structure.`,
      `We read "nearly all" as over 90%. ${BY_PERIOD}`,
      level("genotypicTransitions", grid, { above: 0.9 }),
    );
    await claim(
      `A ${policy} grid converges in fewer generations than one deme.`,
      BY_RACE,
      onEach((problem) => race(problem, grid, "generationsTo")),
    );
    await claim(
      `A ${policy} grid also converges in fewer evaluations.`,
      `The paper counts only generations; this is our question. ${BY_RACE}`,
      onEach((problem) => race(problem, grid, "evaluationsTo")),
    );
  }
  await claim(
    "Islands have a higher phenotypic entropy than one deme.",
    BY_PERIOD,
    lower("phenotypicEntropy", "panmictic", "islands"),
  );
  await claim(
    "Migration makes a deme's phenotypic entropy jump.",
    "A step is the size of the change from one generation to the next.",
    onEach(jagged),
  );
  await claim(
    "On the ant and parity, islands have about the genotypic entropy of one deme.",
    `We read "about" as within 5%. ${BY_PERIOD}`,
    byPeriod(alike, ["ant", "parity4"]),
  );
  await claim(
    "On regression, islands have a lower genotypic entropy than one deme.",
    BY_PERIOD,
    lower("genotypicEntropy", "islands", "panmictic", ["quartic"]),
  );
  await claim(
    "Islands have a higher genotypic deviation than one deme.",
    BY_PERIOD,
    lower("genotypicSd", "panmictic", "islands"),
  );
  await claim(
    "Islands converge in fewer generations than one deme.",
    BY_RACE,
    onEach((problem) => race(problem, "islands", "generationsTo")),
  );
  return claims;
}

function jumpAtMigrations(run: FinishedRun): number {
  const entropy = run.series(withinDemes("phenotypicEntropy"));
  const steps = entropy.map((value, generation) => Math.abs(value - entropy[generation - 1]));
  const meanStep = (migrates: boolean): number =>
    summarize(steps.filter((_, generation) => (generation % MIGRATION_EVERY === 0) === migrates)).mean.value;
  return meanStep(true) - meanStep(false);
}
