// The seconds from a cold start to an answer, for each feature at two sizes, through the library, the command and a page.
// It fails if the three answers differ.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { hasBrowser, launchBrowser } from "../../spec/browser.ts";
import { workbook } from "../../spec/problems/table/workbook.ts";
import { COMMAND, scratchFolder } from "../command.ts";
import { FEATURE_NAMES, FIT } from "../interfaces/features.ts";
import { writeFriedman } from "../tables.ts";

const POPULATIONS = [500, 5000];
const ROWS = [1000, 50_000];

if (!hasBrowser) process.exit(2);
const cwd = scratchFolder();
const write = (name: string, content: string | Uint8Array): void => writeFileSync(join(cwd, name), content);
mkdirSync(join(cwd, "node_modules"));
symlinkSync(fileURLToPath(new URL("../..", import.meta.url)), join(cwd, "node_modules/skerry"), "junction");
const entryPoints = [fileURLToPath(new URL("../interfaces/features.ts", import.meta.url))];
await build({ entryPoints, outfile: join(cwd, "features.mjs") });
await build({ entryPoints, outfile: join(cwd, "page.js"), bundle: true, minify: true, format: "esm" });
write("page.html", "<meta charset=utf-8>");
const browser = await launchBrowser();

async function node(...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, args, { cwd, maxBuffer: 2 ** 30 })).stdout.trimEnd();
}

async function timed(answer: () => Promise<string>): Promise<{ answer: string; seconds: number }> {
  const start = performance.now();
  return { answer: await answer(), seconds: Number(((performance.now() - start) / 1000).toFixed(2)) };
}

/** @param call Of one of the features' functions, in which `bytesOf` reads a file. */
async function compare(name: string, call: string, byCommand: () => Promise<string>): Promise<void> {
  const script = `import * as features from "./features.mjs"; import { readFileSync as bytesOf } from "node:fs";`;
  const library = await timed(() => node("--input-type=module", "-e", `${script} console.log(await features.${call})`));
  const command = await timed(byCommand);
  const page = await browser.newPage();
  await page.route("**", (route) => route.fulfill({ path: join(cwd, basename(route.request().url())) }));
  await page.goto("http://127.0.0.1/page.html");
  const inPage = await timed(() =>
    page.evaluate(`import("./page.js").then(async (features) => {
      const bytesOf = async (name) => (await fetch(name)).bytes();
      return features.${call};
    })`),
  );
  await page.close();
  if (command.answer !== library.answer || inPage.answer !== library.answer)
    throw new Error(`${name}: the answers differ:\n${library.answer}\n${command.answer}\n${inPage.answer}`);
  rows[name] = { library: library.seconds, command: command.seconds, browser: inPage.seconds };
}

const rows: Record<string, object> = {};
for (const feature of FEATURE_NAMES) {
  for (const population of POPULATIONS) {
    const args = `${JSON.stringify(feature)}, ${population}`;
    write("experiment.mjs", `import { experimentOf } from "./features.mjs"; export default experimentOf(${args});`);
    await compare(`${feature}, ${population}`, `evolved(${args})`, async () => {
      const lines = await node(COMMAND, "run", "experiment.mjs", "--threads=1", "--json");
      return JSON.parse(lines.slice(lines.lastIndexOf("\n"))).best.program;
    });
  }
}
for (const count of ROWS) {
  const text = readFileSync(writeFriedman(cwd, count), "utf8");
  const cells = text
    .trimEnd()
    .split("\n")
    .flatMap((line, row) => line.split(",").map((cell, at) => [`${"ABCDEF"[at]}${row + 1}`, row > 0 ? +cell : cell]));
  const files = { "table.csv.gz": gzipSync(text), "table.xlsx": workbook({ Data: Object.fromEntries(cells) }) };
  for (const [name, content] of Object.entries(files)) {
    write(name, content);
    const flags = Object.entries(FIT).map(([flag, value]) => `--${flag}=${value}`);
    await compare(`fit, ${name}, ${count} rows`, `fitted(await bytesOf("${name}"))`, async () => {
      return `y = ${JSON.parse(await node(COMMAND, "fit", name, "--target=y", "--json", ...flags)).formula}`;
    });
  }
}
await browser.close();
console.table(rows);
