// The time and memory of `skerry fit`, with its defaults, on a million rows of ten columns.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Random } from "skerry";
import { COMMAND, scratchFolder } from "../command.ts";

const ROWS = Number(process.env.FIT_ROWS ?? 1_000_000);
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/** Friedman's first function of five of nine inputs, with noise. */
function* lines(): Generator<string> {
  const random = new Random({ seed: 1, purpose: "large table" });
  const row = (): string => {
    const x = Array.from({ length: 9 }, () => random.float());
    const y = 10 * Math.sin(Math.PI * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4] + random.float();
    return `${x},${y}\n`;
  };
  yield "a,b,c,d,e,f,g,h,i,y\n";
  for (let done = 0; done < ROWS; done += 1000) yield Array.from({ length: 1000 }, row).join("");
}

const path = join(scratchFolder(), "large.csv");
await writeFile(path, lines());

const startedAt = performance.now();
const elapsed = (): string => `${((performance.now() - startedAt) / 1000).toFixed(1)} s`;
const child = spawn(process.execPath, [
  "--import",
  REPORT_PEAK,
  COMMAND,
  "fit",
  path,
  "--target=y",
  "--seed=1",
  "--json",
]);
const [exit, output] = [once(child, "close"), text(child.stdout)];
let [first, kilobytes] = ["", 0];
for await (const line of createInterface(child.stderr)) {
  if (line.startsWith("generation")) first ||= elapsed();
  if (line.startsWith("peak")) kilobytes = Number(line.split(" ")[1]);
}
const [code] = await exit;
if (code !== 0) throw new Error(`skerry fit exited with ${code}`);
const { formula, validation } = JSON.parse(await output);
console.log(
  `${ROWS.toLocaleString("en")} rows: first result after ${first} (target: within 15 s), done after ${elapsed()}`,
);
console.log(`peak memory ${Math.round(kilobytes / 1024)} MB (target: under 1 GB)`);
console.log(`validation R² ${validation.r2.toFixed(4)}: ${formula}`);
