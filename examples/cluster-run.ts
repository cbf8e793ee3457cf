// One run on two NATS workers, one of which leaves half-way. Real workers are `skerry worker` on other machines.
import { ant, evolve, islands, startWorker } from "skerry";

const nats = process.argv[2] ?? process.env.NATS_URL;
if (!nats) {
  console.log("Start a server with `nats-server -js -a 127.0.0.1`, then give this its URL: nats://127.0.0.1:4222");
  process.exit(0);
}

const [north, south] = await Promise.all(["north", "south"].map((name) => startWorker({ nats, name, threads: 1 })));
const experiment = {
  problem: ant(),
  preset: "folino" as const,
  model: islands({ count: 4 }),
  population: 400,
  generations: 40,
  seed: 1,
};

const run = evolve({ ...experiment, nats });
run.events$.subscribe((event) => {
  if (event.type === "placement") console.log(event.actors.map(({ name, host }) => `${name} on ${host}`).join(", "));
  if (event.type === "notice") console.log(event.message);
});
for await (const { generation } of run) if (generation === 20) await south.stop();
const { best } = await run.result;
await Promise.all([north.stop(), south.stop()]);

const alone = await evolve({ ...experiment, threads: 1 }).result;
console.log(`best fitness ${best.fitness}, the same as in process: ${`${best.program}` === `${alone.best.program}`}`);
