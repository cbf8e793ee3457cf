import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import Papa from "papaparse";
import { from, lastValueFrom, merge, mergeWith, toArray } from "rxjs";
import { csvSink, evolve, genotypes, jsonLinesSink, logOf, parity, resume } from "skerry";
import { describe, expect, test, vi } from "vitest";
import { eventsOf, scratchFolder, skerry, startSkerry } from "../command.ts";

const small = {
  problem: parity({ bits: 5 }),
  preset: "folino",
  population: 50,
  generations: 12,
  measures: [genotypes()],
  threads: 1,
};
const rowsOf = (path) => Papa.parse(readFileSync(path, "utf8"), { skipEmptyLines: true, dynamicTyping: true }).data;

async function written(sink, events) {
  events.subscribe(sink);
  await sink.done;
}

test("--csv and the library's JSON Lines hold what --json prints", async () => {
  const [csv, log] = ["run.csv", "run.jsonl"].map((name) => join(scratchFolder(), name));
  const flags = "--population 50 --generations 12 --measures genotypes --seed 1 --runs 2 --json --csv";
  const { stdout } = await skerry(`run parity5 --preset folino ${flags} ${csv}`);
  const printed = eventsOf(stdout, "generation");
  expect(rowsOf(csv)).toEqual([
    ["run", "seed", "generation", "best", "meanSize", "evaluations", "genotypes"],
    ...printed.map((row) => [
      row.run,
      1 + row.run,
      row.generation,
      row.best,
      row.meanSize,
      row.evaluations,
      row.measures.genotypes,
    ]),
  ]);

  const logs = [0, 1].map((number) => logOf(evolve({ ...small, seed: 1 + number }), { number }));
  await written(jsonLinesSink(log), merge(...logs));
  expect(eventsOf(readFileSync(log, "utf8"), "generation").sort((a, b) => a.run - b.run)).toEqual(printed);
});

test("names stay text in a CSV, and an undefined figure is an empty cell", async () => {
  const names = ['=HYPERLINK("x")', "+1\n+2", "@a", 'a,"b"', "constructor"];
  const measures = names.map((name) => ({ ...genotypes(), name, value: () => (name === "@a" ? Number.NaN : -1) }));
  const path = join(scratchFolder(), "run.csv");
  await written(csvSink(path, { demes: true }), evolve({ ...small, measures, generations: 0 }).events$);
  const [header, ...rows] = rowsOf(path);
  expect(header.slice(7)).toEqual([`'${names[0]}`, "'+1\n+2", "'@a", 'a,"b"', "constructor"]);
  expect(rows.map((row) => row[3])).toEqual([0, 1, 2, 3, 4, null]);
  expect(rows[5].slice(7)).toEqual([-1, -1, null, -1, -1]);
});

test("a measure that has a fixed column's name gets a column of its own", async () => {
  const measures = ["best", "measures.best", "deme"].map((name) => ({ ...genotypes(), name }));
  const path = join(scratchFolder(), "run.csv");
  await written(csvSink(path, { demes: true }), evolve({ ...small, measures, generations: 0 }).events$);
  expect(rowsOf(path)[0].slice(7)).toEqual(["measures.measures.best", "measures.best", "measures.deme"]);
});

describe.each([false, true])("a resumed run's CSV, with demes %s", (demes) => {
  const logOfRun = (run) => lastValueFrom(run.events$.pipe(toArray()));
  async function textOf(log, before = "", options = {}) {
    const path = join(scratchFolder(), "run.csv");
    writeFileSync(path, before);
    try {
      await written(csvSink(path, { demes, ...options }), from(log));
    } catch (error) {
      expect(readFileSync(path, "utf8")).toBe(before);
      throw error;
    }
    return readFileSync(path, "utf8");
  }
  const freshText = async (changes) => textOf(await logOfRun(evolve({ ...small, seed: 1, ...changes })));
  async function interrupted() {
    const checkpoint = scratchFolder();
    const cut = evolve({ ...small, seed: 1, checkpoint });
    cut.generations$.subscribe(({ generation }) => generation === 5 && cut.abort());
    const before = await textOf(await logOfRun(cut));
    return { before, rest: await logOfRun(await resume(checkpoint)), whole: await freshText() };
  }

  test("is carried on however it was saved, and wherever it was cut after the checkpoint", async () => {
    const { before, rest, whole } = await interrupted();
    const fromSpreadsheet = `\uFEFF${before.replaceAll(",", ";").replaceAll("\n", "\r\n").trim()}`;
    const cuts = [-2, -1, 0, 7, 25, 300].map((more) => whole.slice(0, before.length + more));
    for (const text of [fromSpreadsheet, whole, ...cuts]) expect(await textOf(rest, text)).toBe(whole);
    const later = await textOf(rest);
    expect(await textOf(rest, later.slice(0, -30))).toBe(later);
  });

  test("is left alone if it is another run's, even with the same seed, or lacks rows", async () => {
    const { before, rest } = await interrupted();
    const others = [{ seed: 2 }, { generations: 20 }, { population: 60 }, { generations: 5, maxDepth: 7 }];
    for (const text of ["x,y\n1,2\n", before.replaceAll(".", ","), ...(await Promise.all(others.map(freshText)))]) {
      await expect(textOf(rest, text)).rejects.toThrow("something other than this run's rows");
    }
    await expect(textOf(rest, before.slice(0, before.indexOf("\n0,1,3,") + 12))).rejects.toThrow("lacks generation 3");
    await expect(textOf(rest, before.slice(0, before.indexOf("\n") + 1))).rejects.toThrow("lacks generation 0");
    expect(await textOf(rest, "x,y\n1,2\n", { force: true })).toBe(await textOf(rest));
  });

  test("must come out the same again if the checkpoint had no progress", async () => {
    const log = await logOfRun(evolve({ ...small, seed: 1 }));
    const whole = await textOf(log);
    expect(await textOf(log, whole.slice(0, 200), { resumed: true })).toBe(whole);
    await expect(textOf(log, await freshText({ population: 60 }), { resumed: true })).rejects.toThrow("other than");
  });
});

test("a sink refuses events that it would put under the wrong run, or drop", async () => {
  const both = () => [1, 2].map((seed) => evolve({ ...small, generations: 2, seed }));
  const toCsv = (events) => written(csvSink(join(scratchFolder(), "run.csv")), events);
  await expect(toCsv(merge(...both().map((run) => run.events$)))).rejects.toThrow("cannot be told apart");
  await expect(toCsv(merge(...both().map((run) => logOf(run))))).rejects.toThrow("cannot be told apart");
  await expect(toCsv(both()[0].generations$)).rejects.toThrow("needs the start event");
});

test("a resumed run adds to its log of events", async () => {
  const [checkpoint, path] = ["saved", "run.jsonl"].map((name) => join(scratchFolder(), name));
  const cut = evolve({ ...small, seed: 1, checkpoint });
  cut.generations$.subscribe(({ generation }) => generation === 5 && cut.abort());
  await written(jsonLinesSink(path), cut.events$);
  await written(jsonLinesSink(path), (await resume(checkpoint)).events$);
  expect(eventsOf(readFileSync(path, "utf8"), "generation")).toHaveLength(13);
});

test.each([
  ["csvSink", csvSink, jsonLinesSink],
  ["jsonLinesSink", jsonLinesSink, csvSink],
])("%s replaces its own kind of file, and any other only by force", async (_, sink, otherSink) => {
  const folder = scratchFolder();
  const path = join(folder, "out");
  const write = (made) => written(made, evolve({ ...small, generations: 1 }).events$);
  await write(otherSink(path));
  const annotated = "run,seed,generation,best,meanSize,evaluations,note\n0,1,0,1,1,1,lucky\n";
  for (const text of [readFileSync(path, "utf8"), "x,y\n1,2\n", annotated]) {
    writeFileSync(path, text);
    await expect(write(sink(path))).rejects.toThrow("is left as it was");
    expect(readFileSync(path, "utf8")).toBe(text);
  }
  await write(sink(path, { force: true }));
  const first = readFileSync(path, "utf8");
  await write(sink(path));
  expect(readFileSync(path, "utf8")).not.toBe(first);
  expect(readdirSync(folder)).toEqual(["out"]);
});

test("a subscriber that throws is shielded through pipe, mergeWith included, and a sink is safe after merge", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const runs = [1, 2].map((seed) => evolve({ ...small, generations: 2, seed }));
  runs[0].generations$.pipe(mergeWith(runs[1].generations$)).subscribe(() => JSON.parse(""));
  const merged = merge(...runs.map((run, number) => logOf(run, { number })));
  await expect(written(csvSink(join(scratchFolder(), "missing/run.csv")), merged)).rejects.toThrow("ENOENT");
  for (const run of runs) expect((await run.result).generation).toBe(2);
  expect(warn.mock.calls.map(([message]) => message)).toEqual([expect.stringContaining("a subscriber threw")]);
  warn.mockRestore();
});

test("a stream that filled up as one run ended holds the next run back", async () => {
  const stream = new PassThrough({ highWaterMark: 100 });
  const runs = [evolve({ ...small, generations: 0 })];
  const sink = jsonLinesSink({ stream, runs });
  sink.next(await runs[0].result);

  const run = evolve(small);
  let seen = 0;
  runs[0] = run;
  run.events$.subscribe(sink);
  run.generations$.subscribe(() => seen++);
  await evolve({ ...small, generations: 50 }).result;
  expect(seen).toBe(0);
  stream.resume();
  await sink.done;
  expect(seen).toBe(13);
});

test("a full stream holds the run back, and loses nothing", async () => {
  const stream = new PassThrough({ highWaterMark: 100 });
  const run = evolve(small);
  const sink = jsonLinesSink({ stream, runs: [run] });
  let [seen, text] = [0, ""];
  run.events$.subscribe(sink);
  run.generations$.subscribe(() => seen++);
  await evolve({ ...small, generations: 50 }).result;
  expect(seen).toBe(0);
  stream.on("data", (chunk) => {
    text += chunk;
  });
  await sink.done;
  expect(eventsOf(text, "generation")).toHaveLength(13);
});

test("a sink that cannot write, or whose stream is destroyed while full, leaves the run alone", async () => {
  const stream = new PassThrough({ highWaterMark: 100 });
  const run = evolve(small);
  const sinks = [csvSink(join(scratchFolder(), "missing/run.csv")), jsonLinesSink({ stream, runs: [run] })];
  const outcomes = Promise.allSettled(sinks.map((sink) => written(sink, run.events$)));
  await vi.waitUntil(() => stream.writableNeedDrain);
  stream.destroy();
  expect((await run.result).generation).toBe(12);
  expect((await outcomes).map(({ reason }) => reason.message)).toEqual([
    expect.stringContaining("ENOENT"),
    "the stream was closed",
  ]);
});

test("a run that fails ends its log with a failure", async () => {
  const path = join(scratchFolder(), "run.jsonl");
  const evaluator = () => () => {
    throw new Error("no luck");
  };
  await written(jsonLinesSink(path), evolve({ ...small, problem: { ...small.problem, evaluator } }).events$);
  expect(eventsOf(readFileSync(path, "utf8"), "failure")).toEqual([
    { type: "failure", run: 0, message: expect.stringContaining("no luck") },
  ]);
});

test("even with --force, --csv never overwrites the table, nor an older file when the run is refused", async () => {
  const table = join(scratchFolder(), "table.csv");
  writeFileSync(table, "x,y\n1,2\n2,4\n");
  const refusals = [
    `run ${table} --target y --csv ${table} --force`,
    `run ant --preset folino --population 0 --csv ${table} --force`,
  ];
  for (const { code } of await Promise.all(refusals.map((command) => skerry(command)))) expect(code).toBe(2);
  expect(readFileSync(table, "utf8")).toBe("x,y\n1,2\n2,4\n");
});

test("a closed pipe ends the command quietly, dashboard and all", async () => {
  const { child, printed, done } = startSkerry(
    "run parity9 --preset folino --generations 1000000 --json --dashboard 0",
  );
  await printed(/"type":"generation"/);
  child.stdout.destroy();
  const { code, stderr } = await done;
  expect(code).toBe(0);
  expect(stderr).not.toMatch(/EPIPE|skerry:|stays/);
});

test.skipIf(!existsSync("/dev/full"))("a full disk is reported, and the run is still printed", async () => {
  const { code, stdout, stderr } = await skerry(
    "run parity5 --preset folino --population 50 --generations 3 --csv /dev/full",
  );
  expect(code).toBe(1);
  expect(stderr).toMatch(/skerry: cannot write \/dev\/full: ENOSPC/);
  expect(stdout).toContain("Finished at generation 3");
});
