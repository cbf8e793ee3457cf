// What an open dashboard costs a run, and how the page and a stalled viewer fare with long runs and large grids.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Page } from "playwright-core";
import { cellular, type Dashboard, evolve, openDashboard, paperMeasures, parity } from "skerry";
import { figure } from "../../core/numbers.ts";
import { hasBrowser, launchBrowser } from "../../spec/browser.ts";
import { COMMAND, runResults, withPreset } from "../command.ts";
import { medianRound } from "../pairs.ts";

/** SCALE=0.1 gives a quick look. */
const SCALE = Number(process.env.SCALE ?? 1);
const SCRUBS = 15;

const common = { preset: "folino" as const, measures: paperMeasures(), earlyStop: false, seed: 1, threads: 1 };
const scaled = (generations: number): number => Math.ceil(SCALE * generations);
const WORKLOADS = [
  `ant --threads 1 --generations ${scaled(300)}`,
  `ant --model cellular --threads 1 --generations ${scaled(200)}`,
  `ant --model cellular --threads 2 --generations ${scaled(200)}`,
  `parity5 --model cellular --grid 300x300 --threads 1 --generations ${scaled(8)}`,
];
const LARGE_GRID = { ...common, problem: parity({ bits: 5 }), model: cellular({ grid: [300, 300] }) };
const LONG_RUN = { ...common, problem: parity({ bits: 5 }), population: 25, maxDepth: 6, generations: scaled(100_000) };

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");
const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

async function open(url: string): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  return page;
}

async function withPage(use: (dashboard: Dashboard, page: Page) => Promise<void>): Promise<void> {
  const dashboard = await openDashboard({ port: 0 });
  const page = await open(dashboard.url);
  await use(dashboard, page);
  await page.close();
  await dashboard.close();
}

/** The seconds of the last run of a command that a page watches. */
async function watchedSeconds(args: string): Promise<number> {
  const flags = ["--json", "--dashboard", "0", "--paused"];
  const child = spawn(process.execPath, [COMMAND, "run", ...withPreset(args), ...flags]);
  const [announcement] = await once(createInterface(child.stderr), "line");
  const page = await open(announcement.replace("Dashboard: ", ""));
  await page.getByRole("button", { name: "Resume" }).click();
  let seconds = Number.NaN;
  for await (const line of createInterface(child.stdout)) {
    if (!line.startsWith('{"type":"result","run":1,')) continue;
    seconds = JSON.parse(line).seconds;
    await page.close();
    child.kill("SIGINT");
  }
  return seconds;
}

/** Of two runs the second is timed, since the first waits for the page. */
async function measureCost(workload: string): Promise<void> {
  const args = `${workload} --runs 2 --seed 1 --no-early-stop`;
  const [watched, plain] = await medianRound(async () => [
    await watchedSeconds(args),
    (await runResults(args))[1].seconds,
  ]);
  console.log(`${workload}: an open page adds ${(100 * (watched / plain - 1)).toFixed(1)}% (target: under 10%)`);
}

async function measurePage(name: string, page: Page): Promise<void> {
  const startedAt = performance.now();
  await page.reload();
  await page.locator("#state", { hasText: "Finished" }).waitFor();
  const loadMs = performance.now() - startedAt;
  const last = Number(await page.getAttribute("#slider", "max"));
  const delays: number[] = [];
  for (let scrub = 0; scrub < SCRUBS; scrub++) {
    const moved = page.locator("#slider").evaluate(
      async (slider: HTMLInputElement, generation) => {
        const movedAt = performance.now();
        slider.valueAsNumber = generation;
        slider.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
        await new Promise((painted) => setTimeout(painted));
        return performance.now() - movedAt;
      },
      Math.floor((last * ((7 * scrub) % SCRUBS)) / SCRUBS),
    );
    delays.push(await moved);
  }
  const slider = `the slider answers in ${figure(Math.round(median(delays)))} ms (target: under 100)`;
  console.log(`${name}: the page loads in ${figure(Math.round(loadMs))} ms, and ${slider}`);
}

async function measureLongRun(dashboard: Dashboard, page: Page): Promise<void> {
  const [stalled] = await once(get(`${dashboard.url}events`), "response");
  stalled.pause().on("error", () => {});
  const run = evolve(LONG_RUN);
  const megabytes: string[] = [];
  dashboard.watch(run);
  run.generations$.subscribe(({ generation }) => {
    if (generation === 0 || generation % Math.floor(LONG_RUN.generations / 5) !== 0) return;
    collectGarbage();
    const { heapUsed, external } = process.memoryUsage();
    megabytes.push(((heapUsed + external) / 1e6).toFixed(1));
  });
  const { generation } = await run.result;
  const name = `${figure(generation)} generations on 5 islands`;
  console.log(`${name}, with a stalled viewer: ${megabytes.join(", ")} MB after each fifth (target: level)`);
  await measurePage(name, page);
}

if (!hasBrowser) process.exit(2);
const browser = await launchBrowser();
for (const workload of WORKLOADS) await measureCost(workload);
await withPage(measureLongRun);
await withPage(async (dashboard, page) => {
  const run = evolve({ ...LARGE_GRID, generations: scaled(20) });
  dashboard.watch(run);
  await run.result;
  await measurePage("a 300 × 300 grid", page);
});
await browser.close();
