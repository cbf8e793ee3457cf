import { Subject } from "rxjs";
import { expect, it, onTestFinished, vi } from "vitest";
import { planOf } from "../../actors/experiment/plan.ts";
import { Run } from "../../actors/run.ts";
import { Supervisor } from "../../actors/supervisor/supervisor.ts";
import { inProcess } from "../../actors/transport/in-process.ts";
import { ant } from "../../index.ts";
import { collect } from "../runs.ts";

const plan = planOf({ problem: ant(), population: 20, generations: 5, seed: 1 });

it("lets any number of hosts listen for their dismissal without a warning from Node", async () => {
  const warn = vi.spyOn(process, "emitWarning");
  onTestFinished(() => warn.mockRestore());
  const placement = (request) => {
    for (let host = 0; host < 16; host++) request.signal.addEventListener("abort", () => {});
    return inProcess(request);
  };
  await new Supervisor({ plan, placement }).result;
  expect(warn).not.toHaveBeenCalled();
});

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
