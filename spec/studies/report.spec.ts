import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkLower, genotypes, parity, runStudy } from "skerry";
import { afterAll, beforeAll, expect, test } from "vitest";
import { burke } from "../../studies/papers/burke.ts";
import { folino } from "../../studies/papers/folino.ts";
import { hasBrowser, launchBrowser } from "../browser.ts";
import { scratchFolder } from "../command.ts";
import { rowsOf, textOf } from "./outputs.ts";

const MARKUP = `<b class="injected">a & 'b'</b>`;
const FORMULA = "=1+1\nmore";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
beforeAll(async () => {
  if (hasBrowser) browser = await launchBrowser();
});
afterAll(() => browser?.close());

async function awkwardStudy() {
  const out = scratchFolder();
  const measures = [`../${MARKUP}`, "Size", "size", "convergence"].map((name) => ({ ...genotypes(), name }));
  await runStudy(
    {
      title: MARKUP,
      settings: { preset: "folino", population: 20, generations: 3, measures },
      vary: { problem: { [MARKUP]: parity({ bits: 3 }) }, elite: { [MARKUP]: 0, [FORMULA]: 1 } },
      runs: 2,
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
    expect(texts).toEqual(
      expect.arrayContaining(["generation", expect.stringContaining("../<b class"), MARKUP, "=1+1 more"]),
    );
  },
);

test.skipIf(!hasBrowser)("no text is cut off, on a dark screen or on A4, and print shows the evidence", async () => {
  const long = `${"a rather long label, ".repeat(3)}${"W".repeat(45)}`;
  const lines = Array.from({ length: 13 }, (_, y) => ({
    label: `${long} ${y}`,
    points: [0, 1].map((x) => ({ x, y })),
  }));
  const numbers = Array(14).fill("-1.234e-12 (-5.678e-12 to 1,234,567)");
  const review = () => ({
    claims: [{ statement: "It is lower.", checks: [checkLower(long, [1, 2], [3, 4])] }],
    tables: [{ title: "Wide", header: numbers.map(() => "Deviation"), rows: [[long, ...numbers.slice(1)]] }],
    figures: [{ name: "crowded", title: "Crowded", panels: [{ title: long, x: long, y: long, lines }] }],
  });
  const settings = { preset: "burke", problem: parity({ bits: 3 }), population: 20, generations: 2, measures: [] };
  const study = { settings, vary: { elite: { [long]: 0, one: 1 } }, runs: 2, review };
  const { report } = await runStudy(study, { out: scratchFolder(), threads: 1 });
  // A4 less the margins.
  const page = await browser.newPage({ viewport: { width: 687, height: 900 }, colorScheme: "dark" });
  await page.goto(pathToFileURL(report).href);
  const isDark = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 60);
  const spilling = (inner, outer) =>
    page.evaluate(
      ([inner, outer]) =>
        Array.from(document.querySelectorAll(inner)).flatMap((node) => {
          const [a, b] = [node, node.closest(outer)].map((one) => one.getBoundingClientRect());
          const excess = Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom);
          return excess > 1 ? [node.textContent] : [];
        }),
      [inner, outer],
    );
  const evidence = page.locator("details table");

  expect([await isDark(), await evidence.isVisible(), await spilling("svg text", "svg")]).toEqual([true, false, []]);
  const crowded = await page.locator("figure", { hasText: "Crowded" }).locator("svg").all();
  expect(await Promise.all(crowded.map((svg) => svg.locator('[aria-label="line"]').count()))).toEqual([5, 4, 4]);
  await page.emulateMedia({ media: "print" });
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  expect([await isDark(), await evidence.isVisible(), await spilling("td, th", "body")]).toEqual([false, true, []]);
});

test("a miniature of folino has the six figures, and verdicts that follow its runs", { tags: "slow" }, async () => {
  const out = scratchFolder();
  const cheap = parity({ bits: 4 });
  const miniature = {
    ...folino,
    settings: { ...folino.settings, population: 30, generations: 52, initialDepth: [2, 4], maxDepth: 4 },
    vary: { ...folino.vary, problem: { ant: cheap, parity4: cheap, quartic: cheap } },
    runs: 3,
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

test("a miniature of burke has Table 1, three figures and its claims", async () => {
  const out = scratchFolder();
  const settings = { ...burke.settings, population: 12, initialDepth: [1, 3], maxDepth: 4 };
  const { verdicts } = await runStudy({ ...burke, settings, runs: 2 }, { out, threads: 1 });
  expect(verdicts).toContainEqual({
    statement: expect.stringMatching(/^The number of genotypes/),
    verdict: "undecided",
  });
  expect(rowsOf(out, "runs.csv")).toHaveLength(18);
  const report = textOf(out, "report.html");
  expect(report).toMatch(/Table 1, ant.*>120\.109<.*Table 1, parity5.*Figure 1.*Figure 2.*Figure 3/s);
  expect(report).not.toContain("NaN");
});

test("a report on many groups says which it leaves out", async () => {
  const out = scratchFolder();
  const settings = { preset: "burke", problem: parity({ bits: 3 }), generations: 0, measures: [genotypes()] };
  const vary = { population: Array.from({ length: 25 }, (_, more) => 2 + more) };
  await runStudy({ settings, vary, runs: 1 }, { out, threads: 1 });
  expect(textOf(out, "report.html")).toMatch(/compared only with the one.*Only the first 24 of 25 groups/s);
});
