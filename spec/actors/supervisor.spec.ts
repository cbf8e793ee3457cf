import { Subject } from "rxjs";
import { expect, it } from "vitest";
import { planOf } from "../../actors/experiment/plan.ts";
import { Run } from "../../actors/run.ts";
import { Supervisor } from "../../actors/supervisor/supervisor.ts";
import { inProcess } from "../../actors/transport/in-process.ts";
import { ant, evolve } from "../../index.ts";
import { collect } from "../runs.ts";

const plan = planOf({ problem: ant(), preset: "folino", population: 20, generations: 5, seed: 1 });

it("says so when an abort finds the workers gone, and the population with them", async () => {
  const losses = new Subject();
  const deployments = [async (request) => ({ ...(await inProcess(request)), losses }), () => new Promise(() => {})];
  const run = new Run(new Supervisor({ plan, placement: (request) => deployments.shift()(request) }));
  const events = collect(run.events$);
  await run.step();
  losses.next("a worker was lost");
  run.abort();
  const { generation, population } = await run.result;
  expect([generation, population()]).toEqual([0, []]);
  expect(events.at(-2).message).toBe("the workers did not hand in generation 0; the final population is empty");
});

it("stays where it is when the hosts that it would move to have another problem", async () => {
  const other = planOf({ ...plan.experiment, problem: ant({ steps: 5 }) });
  const elsewhere = async (request) => ({
    ...(await inProcess({ ...request, plan: other, service: undefined })),
    local: false,
    hosts: ["far"],
  });
  const supervisor = new Supervisor({ plan, placement: inProcess });
  const run = new Run(supervisor);
  const events = collect(run.events$);
  await run.step();
  await supervisor.moveTo(elsewhere);
  run.resume();
  expect((await run.result).best).toEqual((await evolve(plan.experiment).result).best);
  expect(events.filter(({ type }) => type === "placement")).toHaveLength(1);
  expect(events.find(({ type }) => type === "notice").message).toContain("the problem differs on far");
});

it("passes on xstate's inspection events for itself and its demes, as data that can be sent", async () => {
  const states = new Map();
  const inspect = ({ type, actorRef, snapshot }) => {
    if (type !== "@xstate.snapshot" || !snapshot.value) return;
    states.set(actorRef.id, (states.get(actorRef.id) ?? new Set()).add(JSON.parse(JSON.stringify(snapshot)).value));
  };
  await evolve({ ...plan.experiment, inspect }).result;
  expect([...states.get("supervisor")]).toEqual(expect.arrayContaining(["opening", "placing", "running", "closing"]));
  expect([...states.get("deme 4")]).toEqual(["idle", "seeding", "evaluating", "paused", "breeding", "done"]);
});
