// How busy 32 worker processes keep their slots on an awaited fitness, with delay on their links to the server.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { filter, firstValueFrom } from "rxjs";
import { evolve, islands, loadExperiment, type Model, panmictic } from "skerry";
import { startNatsServer } from "../../spec/nats-server.ts";
import { scratchFolder } from "../command.ts";
import { delayedLink } from "../nats-delay.ts";
import { withWorkers } from "../nats-workers.ts";

const WORKERS = 32;
const ONE_WAY_MS = 25;
const MODULE = fileURLToPath(new URL("../slow/awaited.ts", import.meta.url));

const log = join(scratchFolder(), "calls");
process.env.CALLS = log;
writeFileSync(log, "");
const experiment = await loadExperiment(MODULE);
const slots = WORKERS * (experiment.problem.concurrency ?? 1);
const server = await startNatsServer();
const link = await delayedLink(server.port, ONE_WAY_MS);

/** From when every worker has joined to the result. Until then the run is paused. */
async function measure(model: Model): Promise<object> {
  const run = evolve({ ...experiment, model, nats: server.url });
  run.pause();
  await firstValueFrom(
    run.events$.pipe(filter((event) => event.type === "placement" && event.pool?.length === WORKERS)),
  );
  const [startedAt, cpuBefore] = [Date.now(), process.cpuUsage()];
  run.resume();
  await run.result;
  const [wall, { user, system }] = [Date.now() - startedAt, process.cpuUsage(cpuBefore)];
  const calls = readFileSync(log, "utf8")
    .split("\n")
    .map((line) => line.split(" ").map(Number))
    .filter(([at]) => at >= startedAt);
  const busy = calls.reduce((sum, [, ms]) => sum + ms, 0);
  return {
    model: model.kind,
    calls: calls.length,
    seconds: (wall / 1000).toFixed(1),
    "slots busy (target: 85%)": `${((100 * busy) / slots / wall).toFixed(1)}%`,
    "ms of CPU a call, supervisor and proxy": ((user + system) / 1000 / calls.length).toFixed(2),
  };
}

try {
  console.log(`${WORKERS} workers, ${slots} slots, calls of 100 to 300 ms, and ${2 * ONE_WAY_MS} ms for a round trip:`);
  const both = async (): Promise<object[]> => [await measure(panmictic()), await measure(islands())];
  console.table(await withWorkers(link.url, WORKERS, both, [MODULE]));
} finally {
  link.close();
  await server.stop();
}
