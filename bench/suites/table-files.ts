// The processor time of reading each kind of file, and of predicting and reporting, on a small and a large table.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Random, readTable, trainingData } from "skerry";
import { workbook } from "../../spec/problems/table/workbook.ts";
import { COMMAND, scratchFolder } from "../command.ts";

const PRINT_TIME =
  'data:text/javascript,process.on("exit",()=>{const t=process.cpuUsage();fs.writeSync(3,String(t.user+t.system))});import fs from "node:fs"';
const cwd = scratchFolder();
const seconds = (microseconds: number): string => `${(microseconds / 1e6).toFixed(2)} s`;

function timeOfCommand(line: string): string {
  const args = ["--import", PRINT_TIME, COMMAND, ...line.split(" ")];
  const { status, output } = spawnSync(process.execPath, args, { cwd, stdio: ["ignore", "ignore", "pipe", "pipe"] });
  if (status !== 0) throw new Error(`${line}: ${output[2]}`);
  return seconds(Number(output[3]));
}

for (const count of [10_000, 100_000]) {
  const random = new Random({ seed: 1, purpose: "files" });
  const body = Array.from({ length: count }, () => {
    const [a, b, c, kind] = [random.float(), random.float(), random.float(), random.int(3)];
    return [a, b, c, ["tin", "zinc", "lead"][kind], a * b + kind + random.float() / 10];
  });
  const rows = [["a", "b", "c", "metal", "y"], ...body];
  const text = (separator: string): string => rows.map((row) => row.join(separator)).join("\n");
  const cells = rows.flatMap((row, at) => row.map((cell, place) => [`${"ABCDE"[place]}${at + 1}`, cell]));
  const files = {
    "t.csv": text(","),
    "t.txt": text("  "),
    "t.csv.gz": gzipSync(text(",")),
    "t.xlsx": workbook({ Data: Object.fromEntries(cells) }),
  };
  console.log(`${count.toLocaleString("en")} rows of four numbers and a category`);
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(cwd, name), content);
    const before = process.cpuUsage();
    trainingData(await readTable(join(cwd, name)), { target: "y" });
    const { user, system } = process.cpuUsage(before);
    console.log(`  readTable and trainingData, ${name}: ${seconds(user + system)}`);
  }
  const fit = "fit t.csv --target y --seed 1 --generations 0 --threads 1 --save m.json";
  for (const line of [
    fit,
    `${fit} --report r.html`,
    "predict m.json t.csv",
    "predict m.json t.xlsx",
    "export m.json --to numpy",
  ])
    console.log(`  skerry ${line}: ${timeOfCommand(line)}`);
}
