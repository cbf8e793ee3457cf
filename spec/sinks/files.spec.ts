import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import Papa from "papaparse";
import { from, lastValueFrom, merge, toArray } from "rxjs";
import { csvSink, evolve, genotypes, jsonLinesSink, logOf, parity, resume } from "skerry";
import { expect, test, vi } from "vitest";
import { eventsOf, scratchFolder, skerry, startSkerry } from "../command.ts";

const small = { problem: parity({ bits: 5 }), population: 50, generations: 12, measures: [genotypes()], threads: 1 };
const rowsOf = (path) => Papa.parse(readFileSync(path, "utf8"), { skipEmptyLines: true, dynamicTyping: true }).data;

async function written(sink, events) {
  events.subscribe(sink);
  await sink.done;
}

test("--csv and the library's JSON Lines hold what --json prints", async () => {
  const [csv, log] = ["run.csv", "run.jsonl"].map((name) => join(scratchFolder(), name));
  const flags = "--population 50 --generations 12 --measures genotypes --seed 1 --runs 2 --json --csv";
  const { stdout } = await skerry(`run parity5 ${flags} ${csv}`);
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

test("a resumed run carries on its CSV, however it was saved, and leaves any other file alone", async () => {
  const [checkpoint, whole, parts] = ["saved", "whole.csv", "parts.csv"].map((name) => join(scratchFolder(), name));
  await written(csvSink(whole), evolve({ ...small, seed: 1 }).events$);
  const cut = evolve({ ...small, seed: 1, checkpoint });
  cut.generations$.subscribe(({ generation }) => generation === 5 && cut.abort());
  await written(csvSink(parts), cut.events$);
  const before = readFileSync(parts, "utf8");
  const log = await lastValueFrom((await resume(checkpoint)).events$.pipe(toArray()));

  const fromSpreadsheet = `\uFEFF${before.replaceAll(",", ";").replaceAll("\n", "\r\n").trim()}`;
  for (const text of [before, `${before}0,1,6,1`, fromSpreadsheet]) {
    writeFileSync(parts, text);
    await written(csvSink(parts), from(log));
    expect(rowsOf(parts)).toEqual(rowsOf(whole));
  }
  for (const text of ["x,y\n1,2\n", before.replaceAll("\n0,1,", "\n0,2,"), fromSpreadsheet.replaceAll(".", ",")]) {
    writeFileSync(parts, text);
    await expect(written(csvSink(parts), from(log))).rejects.toThrow("something other than this run's rows");
    expect(readFileSync(parts, "utf8")).toBe(text);
  }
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

test("--csv never overwrites the table, nor an older file when the run is refused", async () => {
  const table = join(scratchFolder(), "table.csv");
  writeFileSync(table, "x,y\n1,2\n2,4\n");
  const refusals = [`run ${table} --target y --csv ${table}`, `run ant --population 1001 --csv ${table}`];
  for (const { code } of await Promise.all(refusals.map((command) => skerry(command)))) expect(code).toBe(2);
  expect(readFileSync(table, "utf8")).toBe("x,y\n1,2\n2,4\n");
});

test("a closed pipe ends the command quietly, dashboard and all", async () => {
  const { child, printed, done } = startSkerry("run parity9 --generations 1000000 --json --dashboard 0");
  await printed(/"type":"generation"/);
  child.stdout.destroy();
  const { code, stderr } = await done;
  expect(code).toBe(0);
  expect(stderr).not.toMatch(/EPIPE|skerry:|stays/);
});

test.skipIf(!existsSync("/dev/full"))("a full disk is reported, and the run is still printed", async () => {
  const { code, stdout, stderr } = await skerry("run parity5 --population 50 --generations 3 --csv /dev/full");
  expect(code).toBe(1);
  expect(stderr).toMatch(/skerry: cannot write \/dev\/full: ENOSPC/);
  expect(stdout).toContain("Finished at generation 3");
});
