import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { firstValueFrom } from "rxjs";
import { cellular, islands, loadExperiment, multiplexer, paperMeasures, parity, regression } from "skerry";
import { describe, expect, onTestFinished, test } from "vitest";
import { VERSION } from "../../../core/version.ts";
import { decode, encode } from "../../../platform/cbor.ts";
import { evolveOn } from "../../../platform/evolve.ts";
import { answerHeartbeats } from "../../../platform/nats/heartbeat.ts";
import {
  discoverySchema,
  jobErrorSchema,
  newDeployment,
  newId,
  subjects,
  workerInfoSchema,
} from "../../../platform/nats/protocol.ts";
import { Channel } from "../../../platform/nats/stream/channel.ts";
import { createStream, streamOf } from "../../../platform/nats/stream/deployment-stream.ts";
import { framesOf } from "../../../platform/nats/stream/frames.ts";
import { connectCluster } from "../../../platform/nats/supervisor/cluster.ts";
import { quartic } from "../../../problems/regression/quartic.ts";
import { scratchFolder } from "../../command.ts";
import { hasNatsServer } from "../../nats-server.ts";
import { eventually, follow, inProcess, leftovers, onlooker, serverForTest, workerInProcess } from "./rig.ts";

const small = {
  preset: "folino",
  problem: parity({ bits: 5 }),
  population: 120,
  generations: 25,
  measures: paperMeasures(),
  seed: 1,
};

function moduleWith(measure) {
  const path = join(scratchFolder(), "experiment.ts");
  writeFileSync(
    path,
    `import { defineExperiment, multiplexer } from "skerry";
    const own = { name: "own", meaning: "", summarize: ${measure}, merge: (a: number, b: number) => a + b, value: Number };
    export default defineExperiment({ problem: multiplexer({ addressBits: 2 }), measures: [own], generations: 4, seed: 1 });`,
  );
  return path;
}

async function workerInfoOn(server) {
  const client = newId();
  const answer = firstValueFrom(server.notes(subjects.discoveryReply(client), workerInfoSchema));
  server.publish(subjects.discovery, { client });
  return (await answer).note;
}

describe.skipIf(!hasNatsServer)("workers", () => {
  test("give several runs at once the results that they have in process, and nothing is left on the server", async () => {
    const { url } = await serverForTest();
    await Promise.all([workerInProcess(url, { name: "a" }), workerInProcess(url, { name: "b" })]);
    const experiments = [
      { ...small, seed: 2, model: islands({ count: 4, migration: { every: 2, lag: 1 } }) },
      { ...small, model: cellular() },
      { problem: multiplexer({ addressBits: 2 }), seed: 1 },
    ];
    const runs = experiments.map((experiment) => follow({ ...experiment, nats: url }));
    const outcomes = await Promise.all(runs.map(({ outcome }) => outcome));
    expect(outcomes).toEqual(await Promise.all(experiments.map(inProcess)));
    expect(outcomes.at(-1).ending).toBe("solved");
    expect(runs[0].deployments.at(-1).sort()).toEqual(["a", "b"]);
    const server = await onlooker(url);
    expect(await leftovers(server)).toBe(0);
    await eventually(async () => (await workerInfoOn(server)).jobs === 0);
  });

  test("get a table once, for all their threads and after a recovery, through a server with a small limit", {
    tags: "slow",
  }, async () => {
    const { url } = await serverForTest({ config: "max_payload: 4096" });
    await workerInProcess(url, { name: "a", threads: 2 });
    const x = Float64Array.from({ length: 40_000 }, (_, row) => row / 7);
    const problem = regression({ inputs: [{ name: "x", values: x }], target: { name: "y", values: x.map(Math.sqrt) } });
    const experiment = { problem, model: islands({ count: 6 }), population: 60, generations: 3, seed: 1 };
    const server = await onlooker(url);
    let [deployment, bytes] = ["", 0];
    server.messages(subjects.stream("*", "*")).subscribe(({ subject, data }) => {
      deployment = subject.split(".")[2];
      bytes += data.length;
    });
    await server.connection.flush();

    const { run, outcome, paused, deployments } = follow({ ...experiment, nats: url }, 1);
    await paused();
    await eventually(async () => (await server.manager.streams.info(streamOf(deployment))).state.bytes === 0);
    await server.manager.streams.delete(streamOf(deployment));
    await eventually(() => deployments.length === 2);
    run.resume();
    expect(await outcome).toEqual(await inProcess(experiment));
    expect(deployments).toEqual(Array(2).fill(["a, thread 1", "a, thread 2"]));
    expect(Math.floor(bytes / (2 * x.byteLength))).toBe(1);
  });

  test("each take their share of runs that ask for one host", async () => {
    const { url } = await serverForTest();
    await Promise.all(["a", "b"].map((name) => workerInProcess(url, { name })));
    const cluster = await connectCluster(url);
    onTestFinished(() => cluster.close());
    await eventually(async () => (await cluster.capacity(new AbortController().signal, () => {})) === 2);
    const hosts = [];
    const runs = [1, 2, 3, 4].map((seed) =>
      evolveOn(cluster.placement({ hosts: 1 }), { problem: quartic(), preset: "folino", generations: 2, seed }),
    );
    for (const run of runs)
      run.events$.subscribe(({ type, actors }) => type === "placement" && hosts.push(actors[0].host));
    await Promise.all(runs.map(({ result }) => result));
    expect(hosts.sort()).toEqual(["a", "a", "b", "b"]);
  });

  test("are never given twice to one pool, which waits for another instead", async () => {
    const { url } = await serverForTest();
    await workerInProcess(url, { name: "a" });
    const cluster = await connectCluster(url);
    onTestFinished(() => cluster.close());
    const place = cluster.placement({ hosts: 1, pooled: true });
    const hosts = [];
    const twice = async (request) => {
      const [first, second] = [await place(request), place(request)];
      await workerInProcess(url, { name: "b" });
      hosts.push(...first.hosts, ...(await second).hosts);
      return first;
    };
    await evolveOn(twice, { problem: quartic(), preset: "folino", population: 10, generations: 0 }).result;
    expect(hosts).toEqual(["a", "b"]);
  });

  test("run a module only if they were given the same text, wherever it lies, and the run says why not", {
    tags: "slow",
  }, async () => {
    const [{ url }, other] = await Promise.all([serverForTest(), serverForTest()]);
    const experiment = await loadExperiment(moduleWith("({ roots }) => roots.length"));
    const different = moduleWith("() => 0");
    await workerInProcess(url, { name: "wrong", modules: [different] });
    const server = await onlooker(other.url);
    const older = { id: newId(), name: "older", version: "0.0.1", modules: [], threads: 1, jobs: 0 };
    server
      .notes(subjects.discovery, discoverySchema)
      .subscribe(({ note }) => server.publish(subjects.discoveryReply(note.client), older));
    const hopeless = follow({ ...experiment, nats: other.url }).outcome.catch((error) => error);

    const { outcome, said, deployments } = follow({ ...experiment, nats: url });
    await said(/wrong has no module with the same text as experiment.ts/);
    await workerInProcess(url, { name: "right", modules: [different, moduleWith("({ roots }) => roots.length")] });
    expect(await outcome).toEqual(await inProcess(experiment));
    expect(deployments).toEqual([["right"]]);
    expect(await hopeless).toMatchObject({
      name: "InputError",
      message: `no worker can take this run: older has Skerry 0.0.1, and the run has ${VERSION}`,
    });
  });

  test("never load a module that a message names", async () => {
    const { url } = await serverForTest();
    await workerInProcess(url);
    const server = await onlooker(url);
    const folder = scratchFolder();
    const [path, trace] = [join(folder, "named.mjs"), join(folder, "trace")];
    writeFileSync(path, `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(trace)}, "");`);
    const deployment = newDeployment(server.id);
    const jobErrors = [];
    answerHeartbeats(server, subjects.heartbeat(deployment, -1));
    server
      .messages(subjects.jobError(deployment))
      .subscribe(({ data }) => jobErrors.push(decode(jobErrorSchema, data)));
    const window = await createStream(server, deployment);
    // An empty digest is one that `loadModule` would not check.
    const serialized = { version: VERSION, module: { path, digest: "" }, experiment: { $module: 0 } };
    new Channel(server, deployment, -1).send(0, { type: "serialized", serialized });
    server.publish(subjects.jobRequest((await workerInfoOn(server)).id), {
      deployment,
      experiment: newId(),
      window,
      here: 0,
      hostCount: 1,
    });
    await eventually(() => jobErrors.length);
    expect(jobErrors[0]).toMatchObject({
      kind: "input",
      reason: expect.stringContaining("was not given the module"),
    });
    expect(existsSync(trace)).toBe(false);
  });

  test("fail the run, and serve the next, when its code kills their thread", async () => {
    const { url } = await serverForTest();
    const path = moduleWith("() => process.exit(3)");
    await workerInProcess(url, { name: "a", modules: [path] });
    const { outcome } = follow({ ...(await loadExperiment(path)), nats: url });
    await expect(outcome).rejects.toThrow("the worker a failed: a worker thread exited with code 3");
    expect(await follow({ ...small, nats: url }).outcome).toEqual(await inProcess(small));
  });

  test("and their runs pass over malformed messages on every subject", async () => {
    const { url } = await serverForTest();
    await workerInProcess(url);
    const server = await onlooker(url);
    const worker = await workerInfoOn(server);
    const inUse = new Set();
    const tap = server.messages("skerry.>").subscribe(({ subject }) => inUse.add(subject));
    await server.connection.flush();
    const { run, outcome, paused, deployments } = follow({ ...small, nats: url }, 3);
    await paused();
    tap.unsubscribe();
    const deployment = [...inUse].find((subject) => subject.includes(".stream.")).split(".")[2];

    const envelopes = [{ subject: 0, message: { type: "packet", generation: 4, from: 1, to: 0, individuals: "none" } }];
    const misshapen = [{ type: "envelopes", envelopes }, { client: "a b.>" }, ...fc.sample(fc.jsonValue(), 20)].map(
      encode,
    );
    const junk = [
      new Uint8Array(),
      Buffer.from("{}"),
      ...fc.sample(fc.uint8Array({ maxLength: 60 }), 20),
      ...misshapen,
    ];
    const framed = junk.flatMap((bytes, serial) => [...framesOf(bytes, 9, serial, 40)]);
    for (const subject of [
      ...inUse,
      subjects.jobError(deployment),
      subjects.stop(deployment, worker.id),
      subjects.delivery(worker.id),
    ]) {
      for (const bytes of [...junk, ...framed]) server.connection.publish(subject, bytes);
    }
    await server.connection.flush();
    run.resume();
    expect(await outcome).toEqual(await inProcess(small));
    expect(deployments).toHaveLength(1);
  });

  test("run the example", { tags: "slow" }, async () => {
    const { url } = await serverForTest();
    const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "examples/cluster-run.ts", url]);
    expect(stdout).toMatch(/the worker south has left.*the same as in process: true/s);
  });
});
