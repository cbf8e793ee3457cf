import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cellular, editDistance1, genotypes, greedy, islands, loadExperiment, multiplexer } from "skerry";
import { describe, expect, test } from "vitest";
import { eventsOf, linesOf, scratchFolder, skerry, startSkerry } from "../../command.ts";
import { hasNatsServer } from "../../nats-server.ts";
import {
  eventually,
  follow,
  inProcess,
  leftovers,
  onlooker,
  serverForTest,
  workerInProcess,
  workerProcess,
} from "./rig.ts";

const common = {
  preset: "folino",
  problem: multiplexer({ addressBits: 2 }),
  population: 256,
  measures: [editDistance1(), genotypes()],
  seed: 1,
};
const experiments = [
  { ...common, model: islands({ count: 4, migration: { every: 2, lag: 1 } }) },
  { ...common, model: cellular({ replacement: greedy() }) },
];

/** Stops an island run and a grid run just after a snapshot, lets `mishap` happen, and expects the usual results. */
async function survive(url, mishap) {
  const runs = experiments.map((experiment) =>
    follow({ ...experiment, nats: url, checkpoint: scratchFolder(), checkpointEvery: 3 }, 4),
  );
  for (const { deployments, paused } of runs) {
    await eventually(() => deployments.at(-1)?.length === 2);
    await paused();
  }
  await mishap((pattern) => Promise.all(runs.map(({ said }) => said(pattern))), runs);
  for (const { run } of runs) run.resume();
  const outcomes = await Promise.all(runs.map(({ outcome }) => outcome));
  expect(outcomes).toEqual(await Promise.all(experiments.map(inProcess)));
  expect(outcomes.map(({ ending }) => ending)).toEqual(["solved", "solved"]);
  const server = await onlooker(url);
  await eventually(async () => (await leftovers(server)) === 0);
}

describe.skipIf(!hasNatsServer)("a run keeps its result, early stop included,", () => {
  test("when a worker is killed", async () => {
    const { url } = await serverForTest();
    const [{ child }] = await Promise.all([workerProcess(url), workerInProcess(url)]);
    await survive(url, async (said) => {
      child.kill("SIGKILL");
      await said(/is gone; going back to generation [34]/);
    });
  });

  test("when a worker stalls, and takes it on again when it wakes", { tags: "slow" }, async () => {
    const { url } = await serverForTest();
    const [{ child }] = await Promise.all([workerProcess(url), workerInProcess(url)]);
    await survive(url, async (said, runs) => {
      const deploymentsHave = (size) =>
        eventually(() => runs.every(({ deployments }) => deployments.at(-1).length === size));
      child.kill("SIGSTOP");
      await said(/has stopped answering/);
      await deploymentsHave(1);
      child.kill("SIGCONT");
      await deploymentsHave(2);
    });
  });

  test.for([true, false])("when the server restarts (with its store: %s)", async (keepStore) => {
    const { url, restart } = await serverForTest();
    await Promise.all([workerInProcess(url), workerInProcess(url)]);
    await survive(url, async (said) => {
      await restart({ keepStore });
      await said(/connection to the NATS server .* broke/);
    });
  });

  test("when all its workers leave, one of them by Ctrl-C, and another comes later", { tags: "slow" }, async () => {
    const { url } = await serverForTest();
    const [first, second] = await Promise.all([workerProcess(url), workerInProcess(url)]);
    await survive(url, async (said) => {
      first.child.kill("SIGINT");
      await said(/has left/);
      expect((await first.done).code).toBe(130);
      await second.stop();
      await said(/waiting for workers/);
      await workerInProcess(url);
    });
  });

  test("when it is killed and resumed; its workers drop its job and its stream", { tags: "slow" }, async () => {
    const { url } = await serverForTest();
    const notices = [];
    await Promise.all([1, 2].map(() => workerInProcess(url, { notify: (notice) => notices.push(notice) })));
    const server = await onlooker(url);
    for (const model of ["islands", "cellular"]) {
      const folder = scratchFolder();
      const flags = `parity5 --model ${model} --population 100 --generations 60 --max-depth 6 --measures genotypes --seed 1 --json`;
      const killed = startSkerry(
        `run ${flags} --preset folino --nats ${url} --checkpoint ${folder}/saved --checkpoint-every 5`,
      );
      await killed.printed(/"type":"generation","run":0,"generation":20,/);
      killed.child.kill("SIGKILL");
      await killed.done;
      const [resumed, whole] = await Promise.all([
        skerry(`resume ${folder}/saved --nats ${url} --json --dump ${folder}/resumed`),
        skerry(`run ${flags} --preset folino --threads 1 --dump ${folder}/whole`),
      ]);
      const [{ resumedAt = -1 }] = eventsOf(resumed.stdout, "start");
      const resultOf = ({ stdout }) => ({ ...eventsOf(stdout, "result")[0], seconds: 0 });
      expect(linesOf(resumed.stdout, "generation")).toEqual(linesOf(whole.stdout, "generation").slice(resumedAt + 1));
      expect(resultOf(resumed)).toEqual(resultOf(whole));
      expect(readFileSync(`${folder}/resumed`, "utf8")).toBe(readFileSync(`${folder}/whole`, "utf8"));
    }
    await eventually(() => notices.includes("dropped a run whose supervisor is gone"));
    expect(await leftovers(server)).toBe(0);
  });
});

describe.skipIf(!hasNatsServer)("a run", () => {
  test("takes neither a very long generation nor a stall of its own for a dead worker", { tags: "slow" }, async () => {
    const { url } = await serverForTest();
    const path = join(scratchFolder(), "slow.mjs");
    const stall = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    writeFileSync(
      path,
      `import { panmictic, quartic } from "skerry";
      const slow = { name: "slow", summarize: ({ generation }) => (${stall})(generation === 1 ? 4500 : 0), merge() {}, value: () => 0 };
      export default { problem: quartic(), model: panmictic(), measures: [slow], generations: 2, earlyStop: false };`,
    );
    const { child } = await workerProcess(url, path);
    const stalling = startSkerry(
      `run parity5 --preset folino --population 50 --max-depth 6 --measures none --generations 1000000 --nats ${url} --json`,
    );
    await stalling.printed(/"type":"generation"/);
    stalling.child.kill("SIGSTOP");
    const { outcome, deployments } = follow({ ...(await loadExperiment(path)), nats: url });
    expect((await outcome).generation).toBe(2);
    expect(deployments).toEqual([[expect.stringContaining(String(child.pid))]]);

    // That took longer than a worker may be silent.
    const before = linesOf(stalling.output.stdout, "generation").length;
    stalling.child.kill("SIGCONT");
    await stalling.printed(new RegExp(`"type":"generation","run":0,"generation":${before + 600},`));
    expect(eventsOf(stalling.output.stdout, "placement")).toHaveLength(1);
  });

  test("waits for workers and for the server, says so, and ends on Ctrl-C with the best so far", {
    tags: "slow",
  }, async () => {
    const { url, kill } = await serverForTest();
    const run = startSkerry(
      `run parity5 --preset folino --population 50 --max-depth 6 --measures none --generations 1000000 --nats ${url} --json`,
    );
    await run.printed(/waiting for workers: start one with `skerry worker --nats/);
    await workerInProcess(url);
    await run.printed(/"type":"generation"/);
    await kill();
    await run.printed(/waiting for the NATS server at \S+ to come back/);
    run.child.kill("SIGINT");
    const { code, stdout } = await run.done;
    expect(code).toBe(130);
    expect(eventsOf(stdout, "result")).toMatchObject([{ ending: "aborted", best: { program: expect.any(String) } }]);
  });

  test("that was killed together with its workers is swept up by the next to connect", async () => {
    const { url } = await serverForTest();
    const run = startSkerry(
      `run parity5 --preset folino --population 50 --max-depth 6 --measures none --generations 1000000 --nats ${url} --json`,
    );
    const worker = await workerProcess(url);
    await run.printed(/"type":"generation"/);
    for (const signal of ["SIGSTOP", "SIGKILL"]) for (const { child } of [run, worker]) child.kill(signal);
    await Promise.all([run.done, worker.done]);
    const server = await onlooker(url);
    await server.manager.streams.add({ name: "not-ours", subjects: ["other"], storage: "memory" });
    expect(await server.manager.streams.names().next()).toHaveLength(2);
    await workerInProcess(url);
    expect(await server.manager.streams.names().next()).toEqual(["not-ours"]);
  });
});
