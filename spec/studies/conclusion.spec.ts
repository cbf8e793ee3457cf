import { mannWhitney, parity, runStudy } from "skerry";
import { expect, test } from "vitest";
import { rankingsOf } from "../../studies/analysis/ranking.ts";
import { scratchFolder } from "../command.ts";
import { rowsOf, textOf } from "./outputs.ts";

const problem = parity({ bits: 3 });
const small = { preset: "burke", problem, population: 10, generations: 0, measures: [] };

/** A problem on which every program of a run has one fitness. */
const scoring = (fitnessOf, more) => ({
  ...problem,
  ...more,
  evaluator: (_, seed) => (batch) => batch.fitness.fill(fitnessOf(seed)),
});

async function study(definition) {
  const out = scratchFolder();
  const result = await runStudy({ settings: small, ...definition }, { out, threads: 1 });
  return { ...result, out, page: textOf(out, "report.html"), ranking: (await rankingsOf(result.findings))[0]?.groups };
}

const shifted = (shifts, more) =>
  Object.fromEntries(shifts.map((by) => [`by ${by}`, { problem: scoring((seed) => seed + by, more) }]));

test("the report opens with the best setting, its margin, and a p that is corrected for all pairs", async () => {
  const { conclusions, page, ranking } = await study({ variants: shifted([100, 10, 50]), runs: 6 });
  expect(ranking.map(({ group }) => group.caption)).toEqual(["by 10", "by 50", "by 100"]);
  const { p } = mannWhitney([1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12]);
  expect(ranking[1].test.holm).toBeCloseTo(3 * p, 12);
  const [{ headline, details }] = conclusions;
  expect(headline).toBe("On parity3, “by 10” is best, and significantly so.");
  expect(details[0]).toMatch(/“by 50”.* 100% .*is significant .*13\.5 against 53\.5.*Neither reached/);
  expect(details).toContain("Lower fitness is better.");
  expect(page.match(/<h2>.*?<\/b>/s)[0]).toContain(headline);
  expect(page).toContain("<td>never reached</td>");
});

test("a lead that is significant only before the correction is called chance, also where higher is better", async () => {
  const { conclusions, ranking } = await study({ variants: shifted([100, 10, 50], { maximize: true }), runs: 4 });
  expect(ranking[1].test.p).toBeLessThan(0.05);
  expect(conclusions[0].headline).toMatch(/no setting is shown to be best: “by 100” ranks first/);
  expect(conclusions[0].details).toContain("Higher fitness is better.");
});

test("a conclusion says that it leaves out the runs that failed", async () => {
  const frail = scoring((seed) => (seed > 1 ? JSON.parse("") : 1));
  const { conclusions } = await study({ variants: { ...shifted([5]), frail: { problem: frail } }, runs: 3 });
  expect(conclusions[0].details).toContain("This leaves out 2 runs that failed, which may bias it.");
});

test("many groups are corrected for all pairs too, and equal ones tie", async () => {
  const { ranking, conclusions } = await study({ variants: shifted([0, 1e-99, 20, 30, 40, 50, 60, 70, 80]), runs: 8 });
  expect(ranking.map(({ rank }) => rank)).toEqual([1, 1, 3, 4, 5, 6, 7, 8, 9]);
  expect(ranking[8].test.holm).toBeCloseTo(36 * ranking[8].test.p, 12);
  expect(conclusions[0].headline).toContain("tie for first place");
});

test("runs of unequal length and population are ranked by their evaluations, and curves end with the longest", async () => {
  const evenSeeds = scoring((seed) => seed % 2);
  const variants = {
    large: { problem: evenSeeds, population: 200, generations: 3 },
    lean: { problem: evenSeeds, preset: "folino", generations: 5 },
    sure: { problem: scoring(() => 0), generations: 1e6 },
  };
  const { ranking, conclusions, out, findings } = await study({ variants, runs: 4 });
  const runs = rowsOf(out, "runs.csv");
  expect(ranking.map(({ group }) => group.caption)).toEqual(["sure", "lean", "large"]);
  for (const { group, success, evaluationsPerSolution } of ranking) {
    const own = runs.filter(({ variant }) => variant === group.caption);
    const solved = own.filter((run) => run.success).length;
    const spent = own.reduce((sum, run) => sum + run.evaluations, 0);
    expect([success.value, evaluationsPerSolution]).toEqual([solved / 4, spent / solved]);
  }
  expect(conclusions[0].details.join()).toMatch(/budgets differ.*“large”.*“lean”/);
  expect(Math.max(...rowsOf(out, "curves.csv").map(({ generation }) => generation))).toBe(5);
  expect(runs.map((run) => run["bestOfRun.size"])).toEqual(
    await findings.sample({}, (run) => run.program.split(" ").length),
  );
});
