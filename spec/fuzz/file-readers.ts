import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Encoder } from "cbor-x/encode";
import fc from "fast-check";
import { firstValueFrom, toArray } from "rxjs";
import { LogMerger } from "../../app/dashboard/log-merger.ts";
import { readLog } from "../../app/dashboard/saved-log.ts";
import { EXPORT_LANGUAGES, exportFormula } from "../../fit/export/export.ts";
import { serializeModel } from "../../fit/export/model.ts";
import { Formula } from "../../fit/formula.ts";
import * as skerry from "../../index.ts";
import { decode, decodePlain } from "../../platform/cbor.ts";
import { streamMessageSchema } from "../../platform/nats/protocol.ts";
import { framesOf, Reassembly } from "../../platform/nats/stream/frames.ts";
import { History } from "../../sinks/log/history.ts";
import { damagedBytes, damagedData, damagedText } from "./damage.ts";

const { ant, cellular, evolve, genotypes, islands, koza1, logOf, parity, restartOnStagnation, resume } = skerry;

/** Unlike Skerry's own encoder, it refuses nothing. */
const encoder = new Encoder({ useRecords: false, variableMapSize: true, structuredClone: true, alwaysUseFloat: true });
const encode = (data) => new Uint8Array(encoder.encode(data));

const small = { preset: "folino", population: 8, generations: 6, maxDepth: 4, initialDepth: [1, 3], earlyStop: false };
const EXPERIMENTS = [
  { problem: ant({ steps: 20 }), model: islands({ count: 2, migration: { every: 1, lag: 1 } }), front: true },
  { problem: parity({ bits: 3 }), model: cellular(), population: 9 },
  {
    problem: koza1(),
    preset: "auto",
    model: skerry.panmictic(),
    controllers: [restartOnStagnation({ generations: 2 })],
  },
].map((own) => ({ ...small, measures: [genotypes()], seed: 1, threads: 1, ...own }));

/** Aborts a run after some generations, and gives its log. */
function cutShort(run, generations, options) {
  let made = 0;
  run.generations$.subscribe(() => ++made === generations && run.abort());
  return firstValueFrom(logOf(run, options).pipe(toArray()));
}

const FILES = ["run.skerry", "progress.skerry"];

/** A checkpoint's files, each as the name and version in its first line, and its content. */
function checkpointIn(folder) {
  return FILES.map((file) => {
    const bytes = readFileSync(join(folder, file));
    const header = bytes.toString("latin1", 0, 40).split(" ", 2).join(" ");
    return { header, content: decodePlain(bytes.subarray(bytes.indexOf("\n") + 1)) };
  });
}

/** With the right checksum, so that the damage gets past it. */
function fileOf({ header, content }) {
  const body = encode(content);
  return Buffer.concat([Buffer.from(`${header} ${createHash("sha256").update(body).digest("hex")}\n`), body]);
}

export const fileReaders = {
  models(folder) {
    const path = join(folder, "model.json");
    const inputs = [
      { name: "a", min: 1, max: 2, source: { column: "a", cell: "A2", decimalComma: true } },
      { name: "k=red", min: 0, max: 1, source: { column: "k", category: { is: ["red"], among: ["red", ""] } } },
    ];
    const content = { target: "y", inputs, program: "(+ (* 2.5 (sqrt a)) (pow a k=red))" };
    const text = serializeModel(new Formula(content.target, inputs, content.program));
    const withChecksum = damagedData([content]).map((damaged) => {
      try {
        return serializeModel({ ...damaged, functions: [] });
      } catch {
        return String(JSON.stringify({ ...JSON.parse(text), ...damaged }));
      }
    });
    const table = skerry.parseTable("a;k\n1,5;red\n2;\n");
    async function read(text) {
      writeFileSync(path, text);
      const formula = await skerry.loadModel(path);
      for (const language of EXPORT_LANGUAGES) exportFormula(formula, language);
      formula.predictTable(table);
    }
    return { inputs: fc.oneof(damagedText([text]), { arbitrary: withChecksum, weight: 3 }), read };
  },

  async checkpoints(folder) {
    const saved = [checkpointIn(new URL("../release/stored/half-way/checkpoint", import.meta.url).pathname)];
    for (const [number, experiment] of EXPERIMENTS.entries()) {
      const checkpoint = join(folder, `saved-${number}`);
      await cutShort(evolve({ ...experiment, checkpoint }), 3);
      // So that one seed gives the same inputs.
      const [run, progress] = checkpointIn(checkpoint);
      for (const { content } of [run, progress]) Object.assign(content, { id: "id", seconds: 1 });
      saved.push([run, progress]);
    }
    const inputs = saved.flatMap((files) => {
      const whole = files.map(fileOf);
      return files.map(({ header, content }, place) => {
        const shaped = damagedData([content], { mayShare: true }).map((content) => fileOf({ header, content }));
        return fc
          .oneof({ arbitrary: shaped, weight: 9 }, damagedBytes([whole[place]]))
          .map((bytes) => whole.with(place, bytes));
      });
    });
    async function read(files) {
      for (const [place, file] of FILES.entries()) writeFileSync(join(folder, file), files[place]);
      const run = await resume(folder, { threads: 1 });
      await cutShort(run, 2);
      const { population } = await run.result.catch((error) => {
        // Only a controller knows the shape of its state, and this error names it.
        throw error.message.startsWith("restartOnStagnation failed") ? new skerry.InputError("its state") : error;
      });
      population();
    }
    return { inputs: fc.oneof(...inputs), read };
  },

  async "event logs"(folder) {
    const path = join(folder, "log.jsonl");
    const textOf = (events) =>
      [events]
        .flat()
        .map((event) => `${JSON.stringify(event)}\n`)
        .join("");
    const logs = [];
    for (const [number, experiment] of EXPERIMENTS.entries()) {
      const events = await cutShort(evolve(experiment), 2, { details: number > 0 });
      logs.push(JSON.parse(JSON.stringify(events, (key, value) => (key === "seconds" ? 1 : value))));
    }
    async function read(text) {
      writeFileSync(path, text);
      const [history, prometheus] = [new History(), skerry.prometheusSink()];
      const merger = new LogMerger((event) => [history.add(event), prometheus.next(event)]);
      await readLog(path, merger.addInput("log"), () => {});
      JSON.stringify(history.since(0));
      return prometheus.metrics();
    }
    return { inputs: fc.oneof(damagedText(logs.map(textOf)), damagedData(logs).map(textOf)), read };
  },

  async "CSV files to continue"(folder) {
    const [path, checkpoint] = ["run.csv", "saved"].map((name) => join(folder, name));
    function write(events) {
      const sink = skerry.csvSink(path, { demes: true });
      for (const event of events) sink.next(event);
      sink.complete();
      return sink.done;
    }
    await write(await cutShort(evolve({ ...EXPERIMENTS[0], checkpoint }), 3));
    const half = readFileSync(path, "utf8");
    const rest = await cutShort(await resume(checkpoint, { threads: 1 }));
    await write(rest);
    async function read(text) {
      writeFileSync(path, text);
      const before = readFileSync(path);
      await write(rest).catch((error) => {
        throw readFileSync(path).equals(before) ? error : new Error("a file that was refused has changed");
      });
    }
    return { inputs: damagedText([half, readFileSync(path, "utf8")]), read };
  },

  async "NATS frames"(folder) {
    await cutShort(evolve({ ...EXPERIMENTS[0], checkpoint: folder }), 3);
    const [{ content: run }, { content: progress }] = checkpointIn(folder);
    const { state, shards } = progress.snapshot;
    const values = Float64Array.of(1, 2);
    const envelopes = [
      { type: "begin", from: { generation: 2, shards, best: state.best } },
      { type: "summary", sender: 0, generation: 1, whole: [{ summary: values }], demes: { values, errors: [] } },
      ...shards[0].memory.outbox,
    ].map((message) => ({ subject: 0, message }));
    const messages = [
      { type: "envelopes", envelopes },
      { type: "serialized", serialized: run.serialized },
    ];
    const framed = (bytes) => [...framesOf(bytes, 0, 1, 300)];
    const frames = messages.flatMap((message) => framed(encode(message)));
    const inputs = fc.oneof(
      damagedData(messages, { mayShare: true }).map(encode).map(framed),
      damagedBytes(messages.map(encode)).map(framed),
      fc.array(fc.oneof(fc.constantFrom(...frames), damagedBytes(frames)), { maxLength: 20, size: "max" }),
    );
    function read(frames) {
      const reassembly = new Reassembly();
      for (const frame of frames) decode(streamMessageSchema, reassembly.add(frame) ?? frame);
    }
    return { inputs, read };
  },
};
