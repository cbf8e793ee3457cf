import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { evolve, genotypes, openDashboard, regression } from "skerry";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasBrowser, launchBrowser } from "../../browser.ts";
import { eventsOf, scratchFolder, skerry } from "../../command.ts";
import { serving } from "./viewer.ts";

describe.skipIf(!hasBrowser)("in Chromium", () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  /** Any console message, script error or request to another origin fails the test. */
  async function open(url, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const complaints = [];
    page.setDefaultTimeout(90_000);
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("request", (request) => request.url().startsWith(url) || complaints.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(complaints).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  const shows = (page, selector, text) => page.locator(selector).getByText(text, { exact: true }).first().waitFor();
  const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
  const settle = (page) =>
    page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  const pictures = (page) => page.locator("canvas:visible").evaluateAll((all) => all.map((one) => one.toDataURL()));

  async function downloaded(page, name) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
    return readFileSync(await download.path());
  }

  async function replayOf(log, options) {
    const path = join(scratchFolder(), "run.jsonl");
    writeFileSync(path, log);
    const page = await open((await serving(`watch ${path} --port 0`)).url, options);
    await page.locator("#state", { hasText: /Finished|Stopped/ }).waitFor();
    return page;
  }

  test("the controls act on the run, by mouse and keyboard, and the page outlasts it", async () => {
    const endless =
      "run parity7 --preset folino --population 100 --generations 1000000 --runs 3 --threads 1 --measures genotypes --json";
    const { url, output, printed, child, done } = await serving(`${endless} --dashboard 0 --paused --pace 20`);
    const page = await open(url);
    await shows(page, "#state", "Paused");
    await shows(page, "#generation", "0");
    await press(page, "Step");
    await shows(page, "#generation", "1");
    await page.press("#slider", "N");
    await shows(page, "#generation", "2");
    await page.focus("#step");
    await shows(page, "#actors", "paused");
    // A paused run's actors hold the next generation ready.
    await shows(page, "#actors", "in process · 20 individuals · generation 3");
    expect(eventsOf(output.stdout, "generation")).toHaveLength(3);

    await page.keyboard.press("ArrowLeft");
    await shows(page, "#generation", "1");
    expect(await page.inputValue("#pace")).toBe("20");
    await page.selectOption("#pace", "30");
    await press(page, "Resume");
    await page.locator(".migrant").first().waitFor();
    await page.keyboard.press("p");
    await shows(page, "#state", "Paused");
    await press(page, "Stop");
    await shows(page, "#state", "Stopped");
    await printed(/stays at/);
    const results = eventsOf(output.stdout, "result");
    expect(results).toMatchObject([{ ending: "aborted" }]);

    await page.reload();
    await shows(page, "#generation", String(results[0].generation));
    expect((await page.textContent("#program-text")).replace(/\s+/g, " ")).toBe(results[0].best.program);
    expect(await page.locator("#key li").allTextContents()).toEqual([
      "whole population",
      ...[0, 1, 2, 3, 4].map((deme) => `deme ${deme}`),
      "migration",
    ]);
    await page.close();
    child.kill("SIGINT");
    expect((await done).code).toBe(130);
  });

  test("charts fill, and a replay equals the live view, at the end and on the way", async () => {
    const grid = "run ant --preset folino --model cellular --grid 12x10 --blocks 3 --generations 12 --seed 1";
    const { url, output, printed } = await serving(`${grid} --json --dashboard 0 --paused`);
    const live = await open(url);
    await shows(live, "#generation", "0");
    await settle(live);
    const empty = await pictures(live);
    await press(live, "Resume");
    await Promise.all([shows(live, "#state", "Finished"), printed(/"type":"result".*\n/)]);
    const replay = await replayOf(output.stdout);

    const generations = eventsOf(output.stdout, "generation");
    for (const generation of [12, 3]) {
      const views = [];
      for (const page of [live, replay]) {
        await page.mouse.move(0, 0);
        await page.fill("#slider", String(generation));
        await shows(page, "#generation", String(generation));
        await settle(page);
        views.push({ text: await page.innerText("#main"), pictures: await pictures(page) });
      }
      expect(views[1].text).toBe(views[0].text);
      expect(views[1].pictures.map((picture, index) => picture === views[0].pictures[index])).toEqual(
        Array(15).fill(true),
      );
      expect(views[0].pictures.filter((picture) => empty.includes(picture))).toEqual([]);
      expect(views[0].text).toContain(`Generation ${generation}. Brighter cells are fitter. Lines part`);
      expect(views[0].text).toContain(`The ant eats ${89 - generations[generation].best} of 89`);
      expect(views[0].text).toContain("How many different programs there are");
      await shows(live, "[data-name=genotypes] .value", String(generations[generation].measures.genotypes));
    }
    expect(await replay.isVisible("#controls")).toBe(false);
    await press(replay, "Replay");
    await shows(replay, "#generation", "12");
  });

  test("a plain log of several runs is overlaid, says what it lacks, and fits a phone", async () => {
    const flags = "--model cellular --grid 6x5 --generations 5 --measures genotypes --runs 3 --seed 1 --json";
    const { stdout } = await skerry(`run parity6 --preset folino ${flags}`);
    const page = await replayOf(stdout, { viewport: { width: 380, height: 800 }, colorScheme: "dark" });
    await shows(page, "#key", "2: parity6, cellular, seed 3");
    expect(await page.locator("#key li").count()).toBe(3);
    expect(await page.textContent("#grid-note")).toContain("This log holds no heat maps");
    await page.selectOption("#run", "1");
    await shows(page, "#subtitle", "30 individuals in a 6 × 5 grid, seed 2");
    await shows(page, "#portrait-note", `It misses ${eventsOf(stdout, "result")[1].best.fitness} of 64 cases.`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);

    const log = String(await downloaded(page, "Download the log"));
    expect(eventsOf(log, "generation")).toEqual(eventsOf(stdout, "generation"));
    expect(String(await downloaded(page, "as CSV")).split("\n")).toHaveLength(1 + 3 * 6 + 1);
    expect(String(await downloaded(page, "Download genotypes")).slice(1, 4)).toBe("PNG");
  });

  test("names with markup, quotes or a formula stay text", async () => {
    const [input, target, measure] = ['<img src=x onerror="alert(1)">', "</h1><b>y", "=1+'<i>'"];
    const column = (name) => ({ name, values: [1, 2, 3] });
    const dashboard = await openDashboard({ port: 0 });
    onTestFinished(() => dashboard.close());
    const problem = regression({ inputs: [column(input)], target: column(target) });
    const measures = [{ ...genotypes(), name: measure, meaning: "<script>alert(2)</script>" }];
    dashboard.watch(evolve({ problem, preset: "folino", measures, population: 50, seed: 1, threads: 1 }));
    const page = await open(dashboard.url);
    await shows(page, "#state", "Solved");
    await shows(page, "h1", target);
    await shows(page, "#measures", measure);
    await shows(page, "#measures", measures[0].meaning);
    expect(await page.textContent("#program-text")).toContain(JSON.stringify(input));
    expect(await page.textContent("#tree")).toContain("<img src=x");
    expect(await page.locator("#main :is(b, i, script, img), h1 *").count()).toBe(0);
    expect(String(await downloaded(page, "as CSV"))).toContain(`,"'${measure}"\n`);
  });
});
