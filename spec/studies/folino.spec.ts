import { expect, test } from "vitest";
import { parity } from "../../parts.ts";
import { folino } from "../../studies/papers/folino.ts";
import { runStudy } from "../../studies/run-study.ts";
import { scratchFolder } from "../command.ts";
import { textOf } from "./outputs.ts";

test("a miniature of folino has the six figures, and verdicts that follow its runs", async () => {
  const out = scratchFolder();
  const cheap = parity({ bits: 4 });
  const miniature = {
    ...folino,
    settings: { ...folino.settings, population: 50, generations: 55, maxDepth: 8 },
    vary: { ...folino.vary, problem: { ant: cheap, parity4: cheap, quartic: cheap } },
    runs: 5,
  };
  const { verdicts } = await runStudy(miniature, { out, threads: 1 });
  const report = textOf(out, "report.html");
  expect(report.match(/<h3>(Figure \d|Convergence by)/g)).toHaveLength(8);
  expect(report).not.toContain("NaN");
  expect(textOf(out, "figures/phenotypicEntropy.svg")).toContain("islands, within a deme");
  // Under greedy no cell ever gets worse, so the best fitness spreads over the grid.
  expect(verdicts).toContainEqual({
    statement: "On a greedy grid, most neighbours have equal fitness.",
    verdict: "holds",
  });
});
