import { islands, quartic, regression, startWorker } from "skerry";
import { describe, expect, test } from "vitest";
import { hasNatsServer } from "../../nats-server.ts";
import { eventually, follow, inProcess, leftovers, onlooker, serverForTest, workerInProcess } from "./rig.ts";

const small = { preset: "folino", model: islands({ count: 3 }), population: 30, generations: 3, earlyStop: false };
const formula = { ...small, problem: quartic(), seed: 1 };
const x = Float64Array.from({ length: 100_000 }, (_, row) => row / 7);
/** 1.6 MB, which is more than any of the streams below can hold. */
const table = {
  ...formula,
  problem: regression({ inputs: [{ name: "x", values: x }], target: { name: "y", values: x.map(Math.sqrt) } }),
  generations: 1,
};

const account = (limits) =>
  `accounts { A { jetstream { ${limits} }, users: [{ user: ann, password: pw }] } }\nno_auth_user: ann`;

describe.skipIf(!hasNatsServer)("a run", () => {
  test.for([
    ["max_bytes_required and little memory", account("max_bytes_required: true, max_mem: 1MB, max_file: 0"), "memory"],
    ["a limit on each stream", account("max_bytes_required: true, memory_max_stream_bytes: 300KB"), "memory"],
    ["no memory and a low max_ack_pending", account("max_mem: 0, max_file: 4MB, max_ack_pending: 2"), "file"],
    [
      "the server's own max_mem, max_ack_pending and max_subs",
      "max_subs: 4\njetstream { max_mem: 1MB, limits { max_ack_pending: 3 } }",
      "memory",
    ],
  ])("fits a table within %s", async ([, config, storage]) => {
    const { url } = await serverForTest({ config });
    await workerInProcess(url, { threads: 2 });
    const server = await onlooker(url);
    const { run, outcome, paused, notices } = follow({ ...table, nats: url }, 0);
    await paused();
    expect(await server.manager.streams.list().next()).toMatchObject([{ config: { storage } }]);
    run.resume();
    expect(await outcome).toEqual(await inProcess(table));
    expect(notices.filter((notice) => /NATS|JetStream|going back/.test(notice))).toEqual([]);
  });

  test("takes turns for the account's one stream, and takes as many threads as it may have consumers", async () => {
    const { url } = await serverForTest({ config: account("max_streams: 1, max_consumers: 3") });
    await workerInProcess(url);
    const first = follow({ ...formula, nats: url }, 1);
    await first.paused();
    await workerInProcess(url, { threads: 2 });
    await eventually(() => first.deployments.at(-1).length === 2);
    const second = follow({ ...formula, nats: url });
    await second.said(/max_streams.*waiting for other runs to end/);
    first.run.resume();
    expect([await first.outcome, await second.outcome]).toEqual(Array(2).fill(await inProcess(formula)));
    expect(second.deployments.map((hosts) => hosts.length)).toEqual([2]);
    expect(await leftovers(await onlooker(url))).toBe(0);
  });

  test.for([
    ["max_streams", "max_streams: 1"],
    ["max_consumers", "max_consumers: 1"],
    ["max_mem", "max_mem: 50KB, max_file: 50KB"],
  ])("names %s where waiting would not help", async ([limit, limits]) => {
    const { url } = await serverForTest({ config: account(limits) });
    await workerInProcess(url);
    await (await onlooker(url)).manager.streams.add({ name: "not-ours", subjects: ["other"], storage: "memory" });
    await expect(follow({ ...formula, nats: url }).outcome).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(limit),
    });
  });

  test.for([
    ["max_subs: 3", /max_subs/],
    [
      'authorization { users: [{ user: ann, password: pw, permissions: { subscribe: { deny: "skerry.inbox.>" } } }] }\nno_auth_user: ann',
      /Permissions Violation for Subscription/i,
    ],
  ])("and a worker say so at once under %s", async ([config, cause]) => {
    const { url } = await serverForTest({ config });
    await expect(startWorker({ nats: url })).rejects.toThrow(cause);
    await expect(follow({ ...formula, nats: url }).outcome).rejects.toThrow(cause);
  });
});
