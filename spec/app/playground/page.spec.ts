import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { writeSite } from "../../../app/playground/site.ts";
import { hasBrowser, launchBrowser } from "../../browser.ts";
import { eventsOf, scratchFolder } from "../../command.ts";
import { downloaded, mentions, pagesOf, press } from "../dashboard/pages.ts";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The folder from --out, on a file server that knows nothing of it. */
async function published() {
  const folder = scratchFolder();
  await writeSite(folder);
  const requests = [];
  const server = createServer(({ method, url }, response) => {
    const name = url.endsWith("/") ? "index.html" : basename(url);
    requests.push(`${method} ${url}`);
    if (!url.startsWith("/lab/try/")) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(name)] }).end(readFileSync(join(folder, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/lab/try/`, requests };
}

/** Does what a user would with the page's code, in a project that has Skerry. */
function project() {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/skerry"));
  const printed = async (program, args) => (await promisify(execFile)(program, args, { cwd })).stdout;
  return {
    cwd,
    command: (line) =>
      printed("sh", ["-c", `skerry() { "$0" node_modules/skerry/dist/skerry.js "$@"; }; ${line}`, process.execPath]),
    module: (text) => printed(process.execPath, ["--input-type=module", "-e", text]),
  };
}

async function codeIn(scope, label, title = "Repeat it") {
  await press(scope, label);
  return scope.getByRole("region", { name: title }).textContent();
}

const figuresOf = (log) =>
  eventsOf(String(log), "generation").map(({ best, meanSize, measures }) => [best, meanSize, measures]);

describe.skipIf(!hasBrowser)("in Chromium", () => {
  const open = pagesOf(launchBrowser);

  test("two settings, chosen by keyboard, give what their command, TypeScript and link give", async () => {
    const { url } = await published();
    const page = await open(url);
    const field = (name) => page.locator("#run-form").getByLabel(name, { exact: true });
    await field("Generations").fill("3");
    await field("Population").fill("-5");
    await press(page, "Run");
    await mentions(page, "#run-population-error", "Population must be a whole number from 1 to 2,000,000, not -5");
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type("60");

    await field("Islands").fill("3");
    await field("Migrate every").fill("1");
    await field("Topology").selectOption("ring");

    await press(page, "Compare");
    await page.getByRole("button", { name: "Island 0, sends to 1" }).focus();
    for (const key of ["Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await page.getByRole("button", { name: "Island 0, sends to 1, 2" }).waitFor();
    await field("Seed").press("Enter");
    await mentions(page, "#key", "B, run 1");
    await press(page, "Side by side");
    await page.locator("#state", { hasText: "Finished" }).nth(1).waitFor();

    const [a, b] = await page.locator(".dashboard").all();
    const code = page.locator(".code").last();
    const logOf = (pane) =>
      downloaded(
        Object.assign(Object.create(pane), { waitForEvent: (name) => page.waitForEvent(name) }),
        "Download the log",
      );
    const [logA, logB] = [await logOf(a), await logOf(b)];
    expect(figuresOf(logB)).toHaveLength(4);
    expect(figuresOf(logA)).not.toEqual(figuresOf(logB));
    await a.locator("#island-map").press("ArrowLeft");
    await mentions(a, "#generation", "2");
    expect(await b.locator("#generation").textContent()).toBe("3");
    const { command, module } = project();
    const line = await codeIn(code, "Command");
    expect(line).toContain("--topology 0:1,0:2,1:2,2:0");
    expect(figuresOf(await command(`${line} --json`))).toEqual(figuresOf(logB));
    const [{ best }] = eventsOf(String(logB), "result");
    expect(await module(await codeIn(code, "TypeScript"))).toBe(`${best.fitness} ${best.program}\n`);

    const link = await codeIn(code, "Link");
    await page.waitForURL(link);
    await page.setViewportSize({ width: 360, height: 700 });
    await page.reload();
    await press(page, "Side by side");
    await page.locator("#state", { hasText: "Finished" }).nth(1).waitFor();
    expect(figuresOf(await logOf(b))).toEqual(figuresOf(logB));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    const markup = "<img src=x onerror=console.log(1)>";
    await page.goto(`${url}#seed=1&problem=${markup}&${markup}`);
    await mentions(page, "#run-problem-error", `Unknown problem "${markup}"`);
    await mentions(page, "#link-note", "This link was not run");
    expect([await page.locator("main img").count(), await page.locator(".dashboard").count()]).toEqual([0, 0]);
  });

  test("a table gives the command's formula and exports, and stays in the browser", { tags: "slow" }, async () => {
    const { url, requests } = await published();
    const page = await open(`${url}#fit`, { refusals: true });
    const { cwd, command, module } = project();
    const target = "<b>area</b>, $(it's)";
    const rows = Array.from(
      { length: 12 },
      (_, row) => `${(row * 7) % 13};${3 * ((row * 7) % 13) ** 2 + 1};${(row * 5) % 7}`,
    );
    const buffer = gzipSync(`side;"${target}";noise, mostly\n${rows.join("\n")}\n`);
    writeFileSync(join(cwd, "my plots.csv.gz"), buffer);

    await page.setInputFiles("#file", { name: "paper.pdf", mimeType: "", buffer: Buffer.from("%PDF-1.7 and so on") });
    await mentions(page, "#file-error", "paper.pdf is a PDF");
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const dropped = new DataTransfer();
        dropped.items.add(new File([Uint8Array.from(bytes)], "my plots.csv.gz"));
        return dropped;
      },
      [...buffer],
    );
    await page.dispatchEvent("h1", "drop", { dataTransfer });
    await page.getByLabel("Predict").selectOption({ label: target });
    await page.getByLabel("noise, mostly").uncheck();
    await page.fill("#fit-generations", "2");
    await press(page, "Find a formula");
    await mentions(page, ".answer", "R² is");
    await mentions(page, "#formula", "side");

    const formula = await page.locator("#formula").textContent();
    const line = await codeIn(page, "Command");
    expect(await command(`${line} --save model.json`)).toContain(`  ${formula}\n`);
    expect(await module(await codeIn(page, "TypeScript"))).toBe(`${formula}\n`);
    expect(`${await codeIn(page, "NumPy", "Use it")}\n`).toBe(await command("skerry export model.json --to numpy"));
    expect(String(await downloaded(page, "Report"))).toContain("Predictions and residuals");

    expect(page.url()).toBe(`${url}#fit`);
    expect(requests.filter((request) => !/^GET \/lab\/try\/([a-z-]+\.(js|css|svg))?$/.test(request))).toEqual([]);
    page.removeAllListeners("console");
    for (const sender of [page, page.workers().at(-1)]) {
      const send = (address) =>
        fetch(address).then(
          () => "sent",
          () => "forbidden",
        );
      expect(await sender.evaluate(send, `${url}icon.svg`)).toBe("forbidden");
    }
  });
});
