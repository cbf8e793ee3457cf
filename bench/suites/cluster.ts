// NATS workers against threads, the cost of a killed worker, and the figures that docs/cluster.md estimates from.
import { ant, type EvolveOptions, evolve, islands, paperMeasures } from "skerry";
import { startNatsServer } from "../../spec/nats-server.ts";
import { delayedLink } from "../nats-delay.ts";
import { measureShortRun, measureStream, measureSupervisor, measureTraffic } from "../nats-traffic.ts";
import { withWorkers } from "../nats-workers.ts";
import { LONG_RUNS, medianRound, secondsOf } from "../pairs.ts";

const ISLANDS = 8;
const WORKLOADS = [
  `ant --population 4000 --islands ${ISLANDS} --generations 200`,
  `ant --population 16000 --islands ${ISLANDS} --generations 120`,
  `mux11 --population 4000 --islands ${ISLANDS} --generations 300`,
  "parity5 --population 1000 --islands 4 --generations 800",
];
const experiment: EvolveOptions = {
  problem: ant(),
  preset: "folino" as const,
  model: islands({ count: ISLANDS }),
  population: 4000,
  generations: 200,
  measures: paperMeasures(),
  earlyStop: false,
  seed: 1,
};

const round = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });
const { url, port, stop } = await startNatsServer();

async function compareWithThreads(workload: string): Promise<void> {
  const time = (where: string): Promise<number> => secondsOf(`${workload} --seed 1 --no-early-stop ${where}`);
  const [threads, workers] = await medianRound(async () => [
    await time("--threads 2"),
    await withWorkers(url, 2, () => time(`--nats ${url}`)),
  ]);
  const share = threads / workers;
  const times = `${round(threads)} s on two threads, ${round(workers)} s on two workers`;
  console.log(`${workload}: ${times}: ${round(100 * share)}% (target: at least 85%)`);
}

/** A block's edge travels while it breeds its interior, so a delay that is shorter than a generation should cost little. */
async function delayBorders(oneWayMs: number): Promise<void> {
  const link = await delayedLink(port, oneWayMs);
  const time = (): Promise<number> => secondsOf(`${LONG_RUNS["a 120 × 100 grid"]} --nats ${url}`);
  const [delayed, direct] = await medianRound(async () => [
    await withWorkers(link.url, 2, time),
    await withWorkers(url, 2, time),
  ]);
  link.close();
  console.log(`a grid on two workers: ${round(direct)} s, or ${round(delayed)} s with ${2 * oneWayMs} ms between them`);
}

/** From the signal to the next new generation. It comes just before the first snapshot is due, when it costs most. */
function costOf(signal: NodeJS.Signals): Promise<number> {
  return withWorkers(url, 3, async ([victim]) => {
    const run = evolve({ ...experiment, generations: 100_000, nats: url });
    let [placements, struckAt, cost] = [0, 0, 0];
    run.events$.subscribe(({ type }) => {
      if (type === "placement" && ++placements === 1) {
        setTimeout(() => {
          struckAt = performance.now();
          victim.kill(signal);
        }, 2900);
      } else if (type === "generation" && struckAt > 0 && placements > 1) {
        cost ||= (performance.now() - struckAt) / 1000;
        run.abort();
      }
    });
    await run.result;
    return cost;
  });
}

async function describeTraffic(title: string, demes: number, changes: Partial<EvolveOptions> = {}): Promise<void> {
  const options = { ...experiment, model: islands({ count: demes }), population: 500 * demes, ...changes };
  const { generations, seconds, flows } = await measureTraffic(url, options);
  const each = (amount: number): string => round(amount / (demes * generations));
  console.log(`\n${demes} islands of 500 ants with ${title}, at ${round(generations / seconds)} generations a second:`);
  for (const [name, { messages, bytes }] of Object.entries(flows)) {
    const rate = `${round(messages / seconds)} messages a second of ${round(bytes / messages)} bytes`;
    console.log(`  ${name}: ${rate}; ${each(messages)} messages and ${each(bytes)} bytes a deme and generation`);
  }
  const cpu = await measureSupervisor(url, options);
  const [running, all] = [cpu.generations, cpu.all].map((seconds) => each(1000 * seconds));
  console.log(`  the supervisor's CPU: ${running} ms a deme and generation, or ${all} with the run's start and end`);
}

try {
  for (const workload of WORKLOADS) await compareWithThreads(workload);
  await delayBorders(10);
  console.log(`a killed worker, one of three: ${round(await costOf("SIGKILL"))} s (target: under 10 s)`);
  console.log(`a stalled worker, one of three: ${round(await costOf("SIGSTOP"))} s`);
  console.log(`starting and ending a run on a warm worker: ${round(await measureShortRun(url))} ms`);

  for (const demes of [2, 64]) {
    await describeTraffic("the papers' measures", demes);
    await describeTraffic("no measures", demes, { measures: [] });
  }
  console.log();
  console.log(`one stream, 1 kB messages: ${round(await measureStream(url, 1000, 30_000))} a second`);
  console.log(`one stream, 1 MB messages: ${round(await measureStream(url, 1e6, 300))} MB a second`);
} finally {
  await stop();
}
