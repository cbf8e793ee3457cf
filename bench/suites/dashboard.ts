// What an open dashboard costs a run, and how the page and a stalled viewer fare with long runs and large grids.
import { once } from "node:events";
import { get } from "node:http";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Page } from "playwright-core";
import {
  ant,
  cellular,
  type Dashboard,
  type EvolveOptions,
  evolve,
  openDashboard,
  paperMeasures,
  parity,
} from "skerry";
import { figure } from "../../core/numbers.ts";
import { hasBrowser, launchBrowser } from "../../spec/browser.ts";

/** SCALE=0.1 gives a quick look. */
const SCALE = Number(process.env.SCALE ?? 1);
const ROUNDS = 5;
const SCRUBS = 15;

const common = { measures: paperMeasures(), earlyStop: false, seed: 1, threads: 1 };
const scaled = (generations: number): number => Math.ceil(SCALE * generations);
const LARGE_GRID = { ...common, problem: parity({ bits: 5 }), model: cellular({ grid: [300, 300] }) };
const WORKLOADS: Record<string, EvolveOptions> = {
  "ant on 5 islands": { ...common, problem: ant(), generations: scaled(600) },
  "ant on a 40 × 25 grid": { ...common, problem: ant(), model: cellular(), generations: scaled(400) },
  "parity5 on a 300 × 300 grid": { ...LARGE_GRID, generations: scaled(20) },
};
const LONG_RUN = { ...common, problem: parity({ bits: 5 }), population: 25, maxDepth: 6, generations: scaled(100_000) };

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");
const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

async function withPage<Found>(use: (dashboard: Dashboard, page: Page) => Promise<Found>): Promise<Found> {
  const dashboard = await openDashboard({ port: 0 });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(dashboard.url);
  const found = await use(dashboard, page);
  await page.close();
  await dashboard.close();
  return found;
}

async function timed(options: EvolveOptions, dashboard?: Dashboard): Promise<{ wall: number; cpu: number }> {
  collectGarbage();
  const before = process.cpuUsage();
  const run = evolve(options);
  dashboard?.watch(run);
  const { seconds } = await run.result;
  const { user, system } = process.cpuUsage(before);
  return { wall: seconds, cpu: user + system };
}

async function measureCost(name: string, options: EvolveOptions): Promise<void> {
  const [wall, cpu]: number[][] = [[], []];
  await timed(options);
  for (let round = 0; round < ROUNDS; round++) {
    const alone = await timed(options);
    const watched = await withPage((dashboard) => timed(options, dashboard));
    wall.push(watched.wall / alone.wall);
    cpu.push(watched.cpu / alone.cpu);
  }
  const more = (ratios: number[]): string => `${(100 * (median(ratios) - 1)).toFixed(1)}%`;
  console.log(
    `${name}: an open page adds ${more(wall)} in wall time (target: under 10%), ${more(cpu)} in the run's CPU`,
  );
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
for (const [name, options] of Object.entries(WORKLOADS)) await measureCost(name, options);
await withPage(measureLongRun);
await withPage(async (dashboard, page) => {
  await timed({ ...LARGE_GRID, generations: scaled(40) }, dashboard);
  await measurePage("a 300 × 300 grid", page);
});
await browser.close();
