// What the page's tests share: one browser, and logs that are made up rather than run.
import { readFileSync } from "node:fs";
import { openDashboard } from "skerry";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

const PATIENCE_MS = Number(process.env.PAGE_PATIENCE_MS ?? 90_000);

/** Gives a way to open pages. Any console message, script error or request to another origin fails the test. */
export function pagesOf(launch) {
  let browser: Awaited<ReturnType<typeof launch>>;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser.close());
  return async (url, { refusals = false, ...options } = {}) => {
    const usual = { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" };
    const context = await browser.newContext({ ...usual, ...options });
    const page = await context.newPage();
    const complaints = [];
    context.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => {
      if (!(refusals && message.text().startsWith("Failed to load"))) complaints.push(message.text());
    });
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("request", (request) => request.url().includes(new URL(url).origin) || complaints.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(complaints).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const shows = (page, selector, text) =>
  page.locator(selector).getByText(text, { exact: true }).first().waitFor();
export const mentions = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function slideTo(page, generation) {
  await page.fill("#slider", String(generation));
  await shows(page, "#slider-value", generation.toLocaleString("en"));
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path());
}

export async function dashboardOf(events = [], options = {}) {
  const dashboard = await openDashboard({ port: 0, ...options });
  onTestFinished(() => dashboard.close());
  for (const event of events) dashboard.next(event);
  return dashboard;
}

/** A run whose best improves in every generation, and whose every figure tells its generation and deme. */
export function* madeUpLog({ run = 0, last = 5, demes = 1, name = "made up", ends = true, ...more } = {}) {
  const model = demes > 1 ? { kind: "islands", count: demes } : { kind: "panmictic" };
  const settings = { problem: { name }, model, population: 100, generations: last, measures: ["rootKinds"], ...more };
  yield { type: "start", format: 1, run, seed: run, settings, details: true };
  const bestOf = (generation) => ({ fitness: last - generation, program: `(made ${generation})` });
  for (let generation = 0; generation <= last; generation++) {
    const figures = (rootKinds) => ({ run, generation, best: last - generation, meanSize: 3, measures: { rootKinds } });
    yield { type: "best", run, generation, ...bestOf(generation) };
    for (let deme = 0; demes > 1 && deme < demes; deme++) yield { type: "deme", deme, ...figures(generation + deme) };
    yield { type: "generation", ...figures(900 + generation), evaluations: generation, improvedAt: generation };
  }
  if (ends) yield { type: "result", run, generation: last, ending: "finished", best: bestOf(last), seconds: 1 };
}
