// `npx tsx spec/fuzz/long-run.ts [SECONDS] [READER …]` fuzzes each reader for that much processor time, in a process of
// its own, and prints each kind of fault with its seed. SEED sets the first seed.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import fc from "fast-check";
import { InputError } from "../../core/input-error.ts";
import { READERS } from "./readers.ts";

const CAPS = { secondsEach: 1, heapMb: 512, residentMb: 1024, silentSeconds: 60 };
/** The engine's own words in a refusal show a fault that was caught by chance. */
const INTERNAL =
  /Cannot (read|convert|destructure)|is not (a function|iterable)|call stack|Invalid \w+( array)? length/;

const processorSeconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
const shown = (value) => inspect(value, { depth: 3, breakLength: 1000, maxStringLength: 300, maxArrayLength: 8 });

async function fuzz(name, folder, seconds, first) {
  const { inputs, read } = await READERS[name](folder);
  const [progress, seen, end] = [openSync(join(folder, "seed"), "w"), new Set(), processorSeconds() + seconds];
  let [seed, accepted] = [first, 0];
  function report(kind, input, detail = "") {
    if (!seen.has(kind)) console.log(`  seed ${seed}: ${kind}\n    ${shown(input).slice(0, 400)}\n${detail}`);
    seen.add(kind);
  }
  for (; seed === first || processorSeconds() < end; seed++) {
    writeSync(progress, String(seed), 0);
    const [input] = fc.sample(inputs, { seed, numRuns: 1, unbiased: true });
    const before = processorSeconds();
    try {
      await read(input);
      accepted++;
    } catch (error) {
      const [, ...stack] = String((error.cause ?? error).stack).split("\n    at ", 4);
      if (!(error instanceof InputError) || INTERNAL.test(error.message))
        report(
          `it threw at ${stack[0]}`,
          input,
          `    ${String(error).slice(0, 200)}\n    ${stack.slice(1).join("\n    ")}`,
        );
    }
    const spent = processorSeconds() - before;
    if (spent > CAPS.secondsEach && seed > first) report(`it took ${Math.ceil(spent)} s or less`, input);
    if (process.memoryUsage.rss() > CAPS.residentMb * 2 ** 20) throw new Error("it is past the cap on memory");
  }
  console.log(`${name}: ${seed - first} inputs, of which ${accepted} were accepted; ${seen.size} kinds of fault`);
  process.send(seen.size, () => process.exit());
}

/** Says whether all went well. The child cannot itself tell of a hang or a crash. */
async function supervise(name, seconds) {
  const folder = mkdtempSync(join(tmpdir(), "skerry-fuzz-"));
  const child = fork(import.meta.filename, [seconds, name, folder], {
    execArgv: [...process.execArgv, `--max-old-space-size=${CAPS.heapMb}`],
    env: { REPEATED_CHARACTERS: "100000", ...process.env },
  });
  const seed = () => readFileSync(join(folder, "seed"), { encoding: "utf8", flag: "a+" });
  let [last, faults] = [];
  const watchdog = setInterval(() => {
    if (seed() === last) child.kill("SIGKILL");
    last = seed();
  }, 1000 * CAPS.silentSeconds);
  child.on("message", (count) => (faults = count));
  await once(child, "close");
  clearInterval(watchdog);
  if (faults === undefined) console.log(`${name}: the seed ${seed()} hung, crashed or ran out of memory`);
  rmSync(folder, { recursive: true });
  return faults === 0;
}

const [seconds = "10", ...names] = process.argv.slice(2);
if (process.send) await fuzz(names[0], names[1], Number(seconds), Number(process.env.SEED ?? 1));
else
  for (const name of names.length > 0 ? names : Object.keys(READERS))
    if (!(await supervise(name, seconds))) process.exitCode = 1;
