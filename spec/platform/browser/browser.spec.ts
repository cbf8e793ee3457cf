import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import * as inNode from "../../../dist/index.js";
import { hasBrowser, launchBrowser } from "../../browser.ts";
import { workbook } from "../../problems/table/workbook.ts";
import { runAll } from "./runs.js";

describe.skipIf(!hasBrowser)("the package, bundled by esbuild with no configuration", () => {
  let browser: Browser;
  let page: Page;
  let script = "";
  let expected = { bits: "" };

  beforeAll(async () => {
    const contents = `import * as skerry from "skerry"; import * as runs from "./runs.js"; Object.assign(self, { skerry }, runs);`;
    const bundle = await build({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, write: false });
    script = bundle.outputFiles[0].text;
    browser = await launchBrowser();
    page = await browser.newPage();
    await page.route("**", (route) => route.fulfill({ contentType: "text/html", body: "<meta charset=utf-8>" }));
    await page.goto("http://127.0.0.1/");
    await page.addScriptTag({ content: script });
    expected = await runAll(1);
  });
  afterAll(() => browser?.close());

  it("gets Node's bits on the page", async () => {
    expect(await page.evaluate("runAll(1)")).toEqual(expected);
  });

  it("gets them in a Web Worker, whose threads are Web Workers too", { tags: "slow" }, async () => {
    const answer = await page.evaluate((source) => {
      const worker = new Worker(URL.createObjectURL(new Blob([source])));
      return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
    }, `${script}; runAll(2).catch(String).then(postMessage)`);
    expect(answer).toEqual({ bits: expected.bits, hosts: expect.arrayContaining(["thread 2"]) });
  });

  it("runs a problem of one's own, past a subscriber that throws", async () => {
    const source = `{
      const run = skerry.evolve({ problem: ownProblem(), population: 20, generations: 1, earlyStop: false });
      run.generations$.subscribe(() => { throw new Error("a bug"); });
      run.result.then(({ ending }) => ending);
    }`;
    expect(await page.evaluate(source)).toBe("finished");
  });

  it("has WebAssembly memories left for the problems of many runs at once", async () => {
    const source = `Promise.all(Array.from({ length: 30 }, () => skerry.evolve({
      problem: skerry.ant(), preset: "burke", model: skerry.islands(), population: 50, generations: 1, earlyStop: false, threads: 1,
    }).result.then(({ ending }) => ending)))`;
    expect(await page.evaluate(source)).toEqual(Array(30).fill("finished"));
  });

  it("reads a table from the bytes of a workbook or of gzip", async () => {
    for (const bytes of [workbook({ One: { A1: "x", A2: 7 } }), gzipSync("x\n7")]) {
      const table = `skerry.decodeTable(Uint8Array.of(${bytes.join()}))`;
      expect(await page.evaluate(`${table}.then(({ columns }) => [...columns[0].values])`)).toEqual([7]);
    }
  });

  it("has Node's names, and says what needs Node", async () => {
    expect((await page.evaluate("Object.keys(skerry)")).sort()).toEqual(Object.keys(inNode).sort());
    for (const option of ['checkpoint: "saved"', 'nats: "nats://127.0.0.1"']) {
      await expect(page.evaluate(`skerry.evolve({ problem: skerry.ant(), ${option} })`)).rejects.toThrow("needs Node");
    }
    await expect(page.evaluate('skerry.readTable("a.csv")')).rejects.toThrow(/needs Node.*parseTable/);
  });
});
