// How soon the playground answers, and how long its page is held up while the engine works.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Page } from "playwright-core";
import { figure } from "../../core/numbers.ts";
import { Random } from "../../core/random.ts";
import { hasBrowser, launchBrowser } from "../../spec/browser.ts";
import { COMMAND } from "../command.ts";

/** SCALE=0.1 gives a quick look. */
const SCALE = Number(process.env.SCALE ?? 1);
const generations = Math.ceil(SCALE * 100);
const LINKS = [
  "problem=ant",
  `problem=mux11&preset=folino&population=20000&generations=${generations}&model=islands&islands=16`,
  `problem=parity5&preset=folino&generations=${generations}&model=cellular&b.model=islands`,
];
const ROWS = [100, 200_000];

/** Prints how long a task takes, and the longest that the page's own thread was busy at a stretch. */
async function measure(name: string, fragment: string, task: (page: Page) => Promise<void>): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(0);
  const openedAt = performance.now();
  await page.goto(`${url}#${fragment}`);
  const startedAt = performance.now();
  const stalls = await page.evaluateHandle(() => {
    const durations = [0];
    const observer = new PerformanceObserver((list) => durations.push(...list.getEntries().map((one) => one.duration)));
    observer.observe({ type: "longtask" });
    return durations;
  });
  await task(page);
  const times = [startedAt - openedAt, performance.now() - startedAt, Math.max(...(await stalls.jsonValue()))];
  const [opening, work, stall] = times.map((ms) => figure(Math.round(ms)));
  console.log(`${name}: opens in ${opening} ms, ends in ${work} ms, longest stall ${stall} ms (0 is under 50)`);
  await page.close();
}

function tableOf(rows: number): string {
  const random = new Random({ seed: 1, purpose: "a table" });
  const lines = Array.from({ length: rows }, () => {
    const [mass, speed] = [1 + random.int(1000), 1 + random.int(1000)];
    return `${mass},${speed},${(mass * speed * speed) / 2 + random.int(1000)}\n`;
  });
  return `mass,speed,energy\n${lines.join("")}`;
}

if (!hasBrowser) process.exit(2);
const server = spawn(process.execPath, [COMMAND, "playground", "--port", "0"]);
const [announcement] = await once(createInterface(server.stderr), "line");
const url = announcement.replace("Playground: ", "");
const browser = await launchBrowser();
for (const link of LINKS) {
  await measure(link, link, async (page) => {
    await page.fill("#run-seed", "1");
    await page.click("#start");
    await page.locator("#state", { hasText: /Solved|Finished/ }).waitFor();
    await page.getByText("Running…").first().waitFor({ state: "detached" });
  });
}
const folder = mkdtempSync(join(tmpdir(), "skerry-"));
for (const rows of ROWS) {
  const path = join(folder, "energy.csv");
  writeFileSync(path, tableOf(rows));
  await measure(`a table of ${figure(rows)} rows`, "fit", async (page) => {
    await page.setInputFiles("#file", path);
    await page.fill("#fit-generations", String(3 * generations));
    await page.fill("#fit-seed", "1");
    await page.getByRole("button", { name: "Find a formula" }).click();
    await page.locator("math").waitFor();
  });
}
await browser.close();
server.kill();
rmSync(folder, { recursive: true });
