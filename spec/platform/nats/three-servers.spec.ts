import { islands, quartic } from "skerry";
import { expect, onTestFinished, test } from "vitest";
import { hasNatsServer, startNatsCluster } from "../../nats-server.ts";
import { eventually, follow, inProcess, onlooker, workerInProcess } from "./rig.ts";

const experiment = { preset: "folino", problem: quartic(), model: islands({ count: 2 }), population: 30, seed: 1 };

test.runIf(hasNatsServer)(
  "a run on three servers starts during an election, outlives one that freezes and one that dies, and leaves nothing",
  { tags: "slow" },
  async () => {
    const servers = await startNatsCluster();
    for (const { stop } of servers) onTestFinished(stop);
    const nats = servers.map(({ url }) => url).join(",");
    const { run, outcome, paused, deployments, notices } = follow({ ...experiment, earlyStop: false, nats }, 1);
    await workerInProcess(nats);
    await paused();
    const onlookers = await Promise.all(servers.map(({ url }) => onlooker(url)));

    let witness = onlookers[0];
    const streams = () =>
      witness.manager.streams
        .list()
        .next()
        .catch(() => undefined);
    /** Strikes the server that holds the run's one stream, and waits until the run has another. */
    async function strike(signal) {
      const [{ cluster }] = await eventually(() => streams().then((all) => all?.length === 1 && all));
      const holder = Number(cluster.leader.slice(1));
      const before = deployments.length;
      witness = onlookers[(holder + 1) % 3];
      servers[holder].signal(signal);
      await eventually(() => deployments.length > before);
      return servers[holder];
    }
    (await strike("SIGSTOP")).signal("SIGCONT");
    await strike("SIGKILL");

    run.resume();
    expect(await outcome).toEqual(await inProcess({ ...experiment, earlyStop: false }));
    expect(notices.join()).not.toMatch(/not enabled/i);
    await eventually(async () => (await witness.manager.streams.names().next()).length === 0);
  },
);
