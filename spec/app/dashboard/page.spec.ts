import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cellular, defineProblem, evolve, fit, genotypes, islands, logOf, mapElites, parity, regression } from "skerry";
import { describe, expect, test } from "vitest";
import { LogMerger } from "../../../app/dashboard/log-merger.ts";
import { readLog } from "../../../app/dashboard/saved-log.ts";
import { fitEvent } from "../../../sinks/log/fit-event.ts";
import { hasBrowser, launchBrowser } from "../../browser.ts";
import { eventsOf, scratchFolder, skerry } from "../../command.ts";
import { dashboardOf, downloaded, madeUpLog, mentions, pagesOf, press, shows, slideTo } from "./pages.ts";
import { serving } from "./viewer.ts";

describe.skipIf(!hasBrowser)("in Chromium", () => {
  const open = pagesOf(launchBrowser);
  const settle = (page) =>
    page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  const pictures = (page) => page.locator("canvas:visible").evaluateAll((all) => all.map((one) => one.toDataURL()));

  async function replayOf(log, options) {
    const path = join(scratchFolder(), "run.jsonl");
    writeFileSync(path, log);
    const dashboard = await dashboardOf([], { source: path });
    await readLog(path, new LogMerger(dashboard.next).addInput("run.jsonl"), expect.unreachable);
    const page = await open(dashboard.url, options);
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

  test("charts fill, and a replay equals the live view, at the end and on the way", { tags: "slow" }, async () => {
    const grid =
      "run ant --preset folino --model cellular --grid 12x10 --blocks 3 --generations 12 --seed 1 --measures genotypes";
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
        Array(5).fill(true),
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
    await shows(page, "#key", "run.jsonl, run 3: parity6, cellular, seed 3");
    expect(await page.locator("#key li").count()).toBe(3);
    expect(await page.textContent("#grid-note")).toContain("This log holds no heat maps");
    await page.selectOption("#run", "1");
    await shows(page, "#subtitle", "run.jsonl, run 2: 30 individuals in a 6 × 5 grid, seed 2");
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
    const dashboard = await dashboardOf();
    const problem = regression({ inputs: [column(input)], target: column(target) });
    const measures = [{ ...genotypes(), name: measure, meaning: "<script>alert(2)</script>" }];
    dashboard.watch(evolve({ problem, preset: "folino", measures, population: 50, seed: 1, threads: 1 }));
    const page = await open(dashboard.url);
    await shows(page, "#state", "Solved");
    await shows(page, "h1", target);
    await shows(page, "#measures", measure);
    await mentions(page, "#measures", measures[0].meaning);
    expect(await page.textContent("#program-text")).toContain(JSON.stringify(input));
    expect(await page.textContent("#tree")).toContain("<img src=x");
    expect(await page.locator("#main :is(b, i, script, img), h1 *").count()).toBe(0);
    expect(String(await downloaded(page, "as CSV"))).toContain(`,"'${measure}"\n`);
  });

  test("every panel shows the generation picked, or says that it is not kept", async () => {
    const dashboard = await dashboardOf(madeUpLog({ last: 5000 }));
    const grid = { model: cellular({ grid: [5, 4] }), preset: "folino", measures: [], earlyStop: false, threads: 1 };
    const run = evolve({ ...grid, problem: parity({ bits: 4 }), maxDepth: 6, generations: 30, seed: 1 });
    const log = [];
    // One picture is left out, as in a run that is sampled.
    logOf(run, { number: 1, details: true }).subscribe(
      (event) => (event.type === "grids" && event.generation === 20) || log.push(event),
    );
    await run.result;
    for (const event of log) dashboard.next(event);
    const page = await open(dashboard.url);
    await shows(page, "#generation", "30");
    await slideTo(page, 13);
    await mentions(page, "#grid-note", "Generation 13. Brighter");
    await mentions(page, "#actors-note", "in generation 13.");
    await slideTo(page, 20);
    await mentions(page, "#grid-note", /^Generation 20 has no picture. Sampled: 30 of 31/);
    await page.click("#grid-nearest");
    await mentions(page, "#grid-note", "Brighter");
    expect(await page.textContent("#grid-note")).toContain(`Generation ${await page.textContent("#generation")}.`);
    await mentions(page, "#charts-note", "1 run of another problem");

    await page.selectOption("#run", "0");
    await mentions(page, "#charts-note", "of 5,001 generations are kept");
    await slideTo(page, 4200);
    await shows(page, "#best", "800");
    await shows(page, "#program-text", "(made 4200)");
  });

  test("Latest follows later runs, and the runs outlast their process", { tags: "slow" }, async () => {
    const first = await dashboardOf(madeUpLog());
    const page = await open(first.url, { refusals: true });
    await slideTo(page, 2);
    for (const event of madeUpLog({ run: 1, elite: 4 })) first.next(event);
    await shows(page, "#key", "run 2: made up, panmictic, elite 4, seed 1");
    expect([await page.inputValue("#run"), await page.textContent("#generation")]).toEqual(["0", "2"]);
    await press(page, "Latest");
    for (const event of madeUpLog({ run: 2, ends: false })) first.next(event);
    await mentions(page, "#subtitle", "run 3:");
    first.warn("The NATS server is lost.");
    await shows(page, "#trouble", "The NATS server is lost.");

    await first.close();
    await shows(page, "#state", "Disconnected");
    const second = await dashboardOf(madeUpLog({ name: "second" }), { port: Number(new URL(first.url).port) });
    await mentions(page, "#subtitle", "process 2, run 1:");
    await mentions(page, "#trouble", "Another process");
    await page.selectOption("#run", "2");
    await shows(page, "#state", "Broken off");
    await shows(page, "#generation", "5");
    for (let run = 1; run <= 9; run++) for (const event of madeUpLog({ run, name: "second" })) second.next(event);
    await press(page, "Latest");
    await shows(page, "#key", "process 2: second, panmictic, 9 runs");
  });

  test("islands are singled out, zoomed and enlarged by mouse and keyboard, and the address keeps it all", {
    tags: "slow",
  }, async () => {
    const page = await open((await dashboardOf(madeUpLog({ last: 40, demes: 8 }))).url);
    const chart = "[data-name=rootKinds]";
    await mentions(page, chart, /Root kinds.*The whole population is off this scale/);
    await slideTo(page, 20);
    await press(page, "deme 2");
    await shows(page, chart, "deme 2: 22");
    await page.focus("#island-map");
    // All before the next frame is drawn.
    await page.locator("#island-map").evaluate((map) => {
      for (const key of ["ArrowLeft", "+"])
        map.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, composed: true }));
    });
    await page.keyboard.press("ArrowDown");
    await shows(page, "#zoom-all", "9 to 29: show all");
    await shows(page, chart, "deme 3: 22");
    await press(page, "Enlarge Root kinds");
    const { x, y, width } = await page.locator("#enlarged .u-over").boundingBox();
    await page.mouse.move(x + width / 4, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 50, { steps: 2 });
    await page.mouse.up();
    await shows(page, "#zoom-all", "14 to 19: show all");
    await page.selectOption("#island-measure", "best");
    await page.click("#theme");
    await page.waitForURL(/theme=dark/);

    await page.reload();
    await shows(page, `#enlarged ${chart}`, "deme 3: 22");
    await shows(page, "#zoom-all", "14 to 19: show all");
    await shows(page, "#island-ramp", "21");
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
  });

  test("the map compares islands of unlike size by their own peaks, and says when generations do not fit", async () => {
    const [start, ...events] = madeUpLog({ last: 999, demes: 2 });
    const actors = [10, 90].map((size, deme) => ({ name: `deme ${deme}`, deme, first: 0, size, host: "here" }));
    const dashboard = await dashboardOf([start, { type: "placement", run: 0, actors }, ...events]);
    const page = await open(dashboard.url);
    await mentions(page, "#island-map-note", /its own peak\..* Sampled: [\d,]+ of 1,000 generations fit/);
    await page.goto(`${dashboard.url}#zoom=900-999`);
    await mentions(page, "#island-ramp", /^100%90%$/);
    expect(await page.textContent("#island-map-note")).not.toContain("Sampled");
  });

  test("seven tabs leave the controls working, and a run is steered by hand", { tags: "slow" }, async () => {
    const dashboard = await dashboardOf([], { paused: true });
    const run = evolve({
      problem: parity({ bits: 6 }),
      preset: "folino",
      model: islands({ count: 2 }),
      population: 20,
      measures: [],
      threads: 1,
    });
    const commands = [];
    run.events$.subscribe((event) => event.type === "command" && commands.push(event.command));
    dashboard.watch(run);
    const page = await open(dashboard.url, { refusals: true });
    const tabs = [];
    for (let tab = 0; tab < 6; tab++) {
      tabs.push(await page.context().newPage());
      await tabs[tab].setViewportSize({ width: 200, height: 100 });
      await tabs[tab].goto(dashboard.url);
    }
    await press(page, "Step");
    await shows(page, "#generation", "1");
    for (const tab of tabs) await tab.close();

    await press(page, "Steer");
    await page.selectOption("#steer-deme", "1");
    await page.fill("#injected", "(<b>pn</b> d0)");
    await press(page, "Inject");
    await mentions(page, "#steering-answer", /^Refused: .*<b>pn<\/b>/);
    await page.fill("#injected", "(and d0 d1)");
    for (const name of ["Restart", "Set", "Inject"]) {
      await press(page, name);
      await mentions(page, "#steering-answer", "Sent.");
    }
    while (commands.length < 3) await run.step();
    expect(commands).toEqual([
      { type: "restart", deme: 1 },
      { type: "set", deme: 1, options: { mutationRate: 0.5 } },
      { type: "inject", deme: 1, programs: ["(and d0 d1)"] },
    ]);
    await mentions(page, "#commands", "by hand · programs (and d0 d1)");
    await shows(page, "#key", "command");
    expect(await page.locator("#main b").count()).toBe(0);
    run.abort();
  });

  test("a fit shows the formula that it chose, in its last generation only", async () => {
    const values = Array.from({ length: 30 }, (_, row) => row + 1);
    const data = { inputs: [{ name: "x", values }], target: { name: "y", values: values.map((x) => 3 * x + (x % 2)) } };
    const dashboard = await dashboardOf();
    const result = await fit(data, {
      seed: 1,
      functions: ["+", "*"],
      generations: 2,
      threads: 1,
      onStart: (run) => dashboard.watch(run),
    });
    dashboard.next(fitEvent(result, data));
    const page = await open(dashboard.url);
    await shows(page, "#formula", String(result.formula));
    await shows(page, "#best", (result.validation ?? result.training).r2.toFixed(6));
    expect(await page.locator("#formula-rows tr").count()).toBe(result.front.length);
    await slideTo(page, 1);
    await mentions(page, "#formula-note", "chosen after the last generation");
    expect(await page.textContent("#formula")).toBe("");
  });

  test("the archive and the Pareto front follow the slider, and a plain log has their last generation", async () => {
    const axis = { range: [0, 4], bins: 4 };
    const problem = defineProblem({
      terminals: { one: () => 1 },
      functions: { plus: (a, b) => a + b },
      objectives: { miss: "minimize", sum: "minimize" },
      simulate: (run) => ({ miss: Math.abs(9 - run()), sum: run() }),
    });
    const model = mapElites({ descriptors: { sum: { range: [0, 10], bins: 5 }, depth: axis } });
    const run = evolve({ problem, model, population: 10, generations: 4, measures: [], seed: 1, threads: 1 });
    const dashboard = await dashboardOf();
    dashboard.watch(run);
    logOf(run, { number: 1 }).subscribe(dashboard.next);
    const { archive, paretoFront } = await run.result;
    const page = await open(dashboard.url);
    for (const number of ["1", "0"]) {
      await page.selectOption("#run", number);
      await mentions(page, "#archive-note", `Generation 4: ${archive.length} of 20 cells`);
      await mentions(page, "#front-note", `Generation 4: ${paretoFront.length} points`);
      await shows(page, "#members", String(paretoFront[0].program));
      await slideTo(page, 1);
      await mentions(page, "#archive-note", number === "0" ? "Generation 1:" : "no earlier archives");
      expect(await page.isVisible("#members")).toBe(false);
    }
  });
});
