import { setImmediate as turn } from "node:timers/promises";
import fc from "fast-check";
import { NEVER, Subject } from "rxjs";
import { describe, expect, it } from "vitest";
import { startDemes } from "../../actors/deme/start-deme.ts";
import { partitionsOf } from "../../actors/transport/partitions.ts";
import { TaskQueue } from "../../actors/transport/task-queue.ts";
import { memoryTransport } from "../../actors/transport/transport.ts";
import {
  cellular,
  defineProblem,
  editDistance1,
  evolve,
  genotypes,
  islands,
  parity,
  phenotypes,
  tournament,
  whenFalling,
} from "../../index.ts";
import { evolveOn } from "../../platform/evolve.ts";
import { seeds } from "../arbitraries.ts";
import { outcomeOf } from "../runs.ts";

const topologies = (count) =>
  fc
    .array(fc.array(fc.array(fc.nat(count - 1), { maxLength: 3 }), { minLength: count, maxLength: count }), {
      minLength: 1,
      maxLength: 3,
    })
    .map(
      (epochs) =>
        ({ deme, epoch }) =>
          epochs[epoch % epochs.length][deme],
    );
const migrations = fc.record({
  every: fc.integer({ min: 1, max: 3 }),
  lag: fc.nat(4),
  rate: fc.constantFrom(0.1, 0.5, 1),
  when: fc.constantFrom(undefined, whenFalling({ measure: editDistance1() })),
});
const models = fc.oneof(
  {
    weight: 3,
    arbitrary: fc
      .constantFrom(2, 3, 4, 6)
      .chain((count) => fc.record({ count: fc.constant(count), topology: topologies(count), migration: migrations }))
      .map(islands),
  },
  { weight: 1, arbitrary: fc.integer({ min: 1, max: 6 }).map((blocks) => cellular({ blocks })) },
);
const experiments = fc.record({
  problem: fc.constantFrom(parity({ bits: 2 }), parity({ bits: 4 })),
  preset: fc.constant("folino"),
  model: models,
  seed: seeds,
  measures: fc.constantFrom([], [genotypes(), phenotypes(), editDistance1()]),
  population: fc.constant(36),
  generations: fc.constant(9),
  initialDepth: fc.constant([2, 3]),
  front: fc.constant(true),
});

/** Actors whose every message the scheduler holds back, reorders and may repeat, and whose deployment is lost at chosen messages. */
function unrulyPlacement(scheduler, { runAhead, repeats, losses, hostCount = 1 }) {
  let sent = 0;
  return async ({ plan }) => {
    const tasks = new TaskQueue();
    const orderly = memoryTransport(tasks);
    const lost = new Subject();
    const publish = (subject, message) => {
      const number = sent++;
      for (let copies = repeats[number % repeats.length]; copies >= 0; copies--) {
        scheduler
          .schedule(Promise.resolve(), message.type)
          .then(() => orderly.publish(subject, structuredClone(message)));
      }
      if (losses.includes(number))
        scheduler.schedule(Promise.resolve(), "loss").then(() => lost.next("a host was lost"));
    };
    const transport = { publish, messages: orderly.messages };
    const partitions = partitionsOf(plan, hostCount);
    const hosts = Array(hostCount).fill("test");
    const running = hosts.map((_, here) => startDemes({ plan, partitions, transport, tasks }, here));
    const dismiss = async () => {
      tasks.close();
      for (const host of running) host.unsubscribe();
    };
    return { partitions, hosts, transport, runAhead, fallible: true, losses: lost, dismiss };
  };
}

/** Releases messages one at a time until the run ends, and fails if it falls silent instead. */
async function drive(scheduler, run) {
  let ended = false;
  const outcome = outcomeOf(run).finally(() => {
    ended = true;
  });
  for (let silentTurns = 0; !ended; ) {
    if (scheduler.count() > 0) {
      await scheduler.waitNext(1);
      silentTurns = 0;
    } else {
      await turn();
      if (++silentTurns > 200) throw new Error("deadlock: the run is not over, and no message is on its way");
    }
  }
  return outcome;
}

describe("messages that are delayed, reordered and repeated", () => {
  it("neither deadlock a run nor change it, even when its actors are lost on the way", { tags: "slow" }, async () => {
    const mischief = fc.record({
      runAhead: fc.integer({ min: 1, max: 6 }),
      hostCount: fc.integer({ min: 1, max: 4 }),
      repeats: fc.array(fc.nat(2), { minLength: 1, maxLength: 7 }),
      losses: fc.array(fc.nat(150), { maxLength: 2 }),
    });
    await fc.assert(
      fc.asyncProperty(fc.scheduler(), experiments, mischief, async (scheduler, experiment, plan) => {
        const expected = await outcomeOf(evolve({ ...experiment, threads: 1 }));
        expect(await drive(scheduler, evolveOn(unrulyPlacement(scheduler, plan), experiment))).toEqual(expected);
      }),
      { numRuns: 80 },
    );
  });

  it("do not let an actor that is ahead fail a run that ends before it gets there", async () => {
    const atTwo = { name: "two", update: (_, { generation }) => generation, met: (generation) => generation === 2 };
    const selection = (_, { generation }) => {
      if (generation === 3) throw new Error("too far");
      return () => 0;
    };
    await fc.assert(
      fc.asyncProperty(fc.scheduler(), async (scheduler) => {
        const placement = unrulyPlacement(scheduler, { runAhead: 6, repeats: [0], losses: [] });
        const { result } = await drive(
          scheduler,
          evolveOn(placement, {
            problem: parity({ bits: 5 }),
            preset: "folino",
            population: 20,
            seed: 1,
            selection,
            stop: [atTwo],
          }),
        );
        expect(result).toMatchObject({ generation: 2, ending: "stopped" });
      }),
      { numRuns: 10 },
    );
  });
});

it("has a block send its edge to another host before it breeds its interior, and scores no program twice", async () => {
  const happenings = [];
  const scored = [];
  const selection = (candidates, context) => {
    happenings.push(`bred ${context.generation}`);
    return tournament({ size: 2 })(candidates, context);
  };
  const problem = defineProblem({
    terminals: { x: (x) => x },
    functions: { "+": (a, b) => a + b, "*": (a, b) => a * b },
    evaluate: (program) => {
      scored.push(String(program));
      return Math.abs(program.size - 30);
    },
  });
  const experiment = {
    problem,
    preset: "folino",
    model: cellular({ grid: [4, 12], blocks: 2 }),
    selection,
    crossoverRate: 1,
    mutationRate: 0,
    generations: 1,
    seed: 1,
  };
  const placement = async ({ plan, service }) => {
    const tasks = new TaskQueue();
    const { publish, messages } = memoryTransport(tasks);
    const transport = {
      messages,
      publish(subject, message) {
        if (message.type === "packet") happenings.push(`sent ${message.generation}`);
        publish(subject, message);
      },
    };
    const partitions = partitionsOf(plan, 2);
    for (const here of [0, 1]) startDemes({ plan, partitions, transport, tasks, service }, here);
    const dismiss = async () => tasks.close();
    return { partitions, hosts: ["a", "b"], local: true, transport, runAhead: 1, losses: NEVER, dismiss };
  };
  const outcome = await outcomeOf(evolveOn(placement, experiment));
  const [calls, later] = [scored.splice(0), happenings.splice(0).filter((what) => what.endsWith("1"))];
  // Each block has two rows of edge, and four of interior.
  expect(later.indexOf("sent 1")).toBe(8);
  expect(later).toHaveLength(48 + 2);
  expect(outcome).toEqual(await outcomeOf(evolve({ ...experiment, threads: 1 })));
  expect(calls.toSorted()).toEqual(scored.toSorted());
});
