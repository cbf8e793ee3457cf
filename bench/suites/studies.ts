// Both papers' studies through the real command, on two threads. STUDY_RUNS=5 makes a quick check of it.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { COMMAND, scratchFolder } from "../command.ts";

const folder = scratchFolder();
const probe = join(folder, "probe.mjs");
writeFileSync(probe, 'process.on("exit", () => console.log(JSON.stringify(process.resourceUsage())));');
let studies = 0;

async function measure(...args: string[]): Promise<{ seconds: number; cpuSeconds: number; peakMB: number }> {
  const out = join(folder, String(studies++));
  const command = ["--import", pathToFileURL(probe).href, COMMAND, "study", ...args, "--out", out, "--threads", "2"];
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, command);
  const usage: NodeJS.ResourceUsage = JSON.parse(stdout.trimEnd().split("\n").at(-1) ?? "");
  return {
    seconds: Math.round((performance.now() - start) / 1000),
    cpuSeconds: Math.round((usage.userCPUTime + usage.systemCPUTime) / 1e6),
    peakMB: Math.round(usage.maxRSS / 1024),
  };
}

const reduced = process.env.STUDY_RUNS;
const size = reduced ? ["--runs", reduced] : [];
if (reduced) console.log(`With ${reduced} runs in each group. The targets are for the whole studies.`);
console.table({
  burke: { ...(await measure("burke", ...size)), target: "30 s, 1,000 MB" },
  folino: { ...(await measure("folino", ...size)), target: "360 s, 1,000 MB" },
});

const many = join(folder, "many.ts");
writeFileSync(
  many,
  `import { defineStudy, parity } from "skerry";
  export default defineStudy({ settings: { problem: parity({ bits: 5 }), preset: "burke", population: 50 } });`,
);
const runs = 10 * Number(reduced ?? 100);
console.log("Ten times the runs should take at most ten times as long, in about the same memory.");
console.table({
  [`${runs} runs`]: await measure(many, "--runs", String(runs)),
  [`${10 * runs} runs`]: await measure(many, "--runs", String(10 * runs)),
});
