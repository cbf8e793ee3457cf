import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { genotypes, parity, runStudy } from "skerry";
import { expect, onTestFinished, test } from "vitest";
import { folino } from "../../studies/papers/folino.ts";
import { hasBrowser, launchBrowser } from "../browser.ts";
import { scratchFolder } from "../command.ts";
import { rowsOf, textOf } from "./outputs.ts";

const MARKUP = `<b class="injected">a & 'b'</b>`;
const FORMULA = "=1+1\nmore";

async function awkwardStudy() {
  const out = scratchFolder();
  const measures = [`../${MARKUP}`, "Size", "size", "convergence"].map((name) => ({ ...genotypes(), name }));
  await runStudy(
    {
      title: MARKUP,
      settings: { preset: "folino", population: 20, generations: 3, measures },
      vary: { problem: { [MARKUP]: parity({ bits: 3 }) }, elite: { [MARKUP]: 0, [FORMULA]: 1 } },
      runs: 4,
    },
    { out, threads: 1 },
  );
  return out;
}

test("labels stay text in spreadsheets and in the names of files, and no figure takes another's place", async () => {
  const out = await awkwardStudy();
  expect(rowsOf(out, "runs.csv").at(-1)).toMatchObject({ problem: MARKUP, elite: `'${FORMULA}`, "elite.value": 1 });
  expect(readdirSync(join(out, "figures"))).toEqual(
    expect.arrayContaining([
      "b-class-injected-a-b-b.svg",
      "Size.svg",
      "size-2.svg",
      "convergence.svg",
      "convergence-2.svg",
    ]),
  );
});

test.skipIf(!hasBrowser)(
  "in a browser the report fetches nothing, fits a phone, and shows labels as text",
  async () => {
    const out = await awkwardStudy();
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    const address = pathToFileURL(join(out, "report.html")).href;
    await page.goto(address);

    expect(requests).toEqual([address]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect([await page.locator("h1").textContent(), await page.locator(".injected").count()]).toEqual([MARKUP, 0]);

    const texts = await page.evaluate(
      (svg) =>
        Array.from(
          new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text, parsererror"),
          (node) => node.textContent,
        ),
      textOf(out, "figures/b-class-injected-a-b-b.svg"),
    );
    expect(texts).toEqual(expect.arrayContaining(["generation", `../${MARKUP}, mean`, MARKUP, "=1+1 more"]));
  },
);

test("a miniature of folino has the six figures, and verdicts that follow its runs", async () => {
  const out = scratchFolder();
  const cheap = parity({ bits: 4 });
  const miniature = {
    ...folino,
    settings: { ...folino.settings, population: 30, generations: 55, maxDepth: 8 },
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
