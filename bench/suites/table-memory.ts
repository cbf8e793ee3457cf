// The command's peak memory on the largest table, with two threads and a checkpoint, and on resuming from that.
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "skerry";
import { COMMAND, scratchFolder } from "../command.ts";

const ROWS = 5_000_000;
const ROWS_AT_ONCE = 100_000;
const NAMES = [..."abcdefghiy"];

const folder = scratchFolder();
const [table, checkpoint, probe] = ["table.csv", "saved", "peak.cjs"].map((name) => join(folder, name));
const random = new Random({ seed: 1, purpose: "table" });
const lines = Array.from({ length: ROWS_AT_ONCE }, () => `${NAMES.map(() => random.float().toFixed(4))}\n`).join("");
writeFileSync(table, `${NAMES}\n`);
for (let row = 0; row < ROWS; row += ROWS_AT_ONCE) appendFileSync(table, lines);
writeFileSync(
  probe,
  'process.on("exit", () => fs.writeSync(1, "\\n" + process.resourceUsage().maxRSS));\nconst fs = require("node:fs");',
);

const search = "--target y --preset folino --islands 2 --population 40 --generations 2 --seed 1".split(" ");
for (const args of [
  ["run", table, ...search, "--checkpoint", checkpoint],
  ["resume", checkpoint],
]) {
  const output = execFileSync(process.execPath, ["--require", probe, COMMAND, ...args, "--threads", "2"], {
    stdio: "pipe",
  });
  const peak = (1024 * Number(String(output).split("\n").at(-1))) / 1e6;
  console.log(`${args[0]}, ${(8 * ROWS * NAMES.length) / 1e6} MB of numbers: peak of ${Math.round(peak)} MB`);
}
