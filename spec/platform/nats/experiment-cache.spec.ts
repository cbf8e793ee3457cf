import { Subject } from "rxjs";
import { expect, test } from "vitest";
import { ExperimentCache } from "../../../platform/nats/worker/experiment-cache.ts";

function jobOn(cache, id) {
  const [source, got] = [new Subject(), []];
  return { source, got, running: cache.use(id, source).subscribe((experiment) => got.push(experiment)) };
}

test("a worker's jobs fetch an experiment one at a time, and it is kept until another run's takes its place", () => {
  const cache = new ExperimentCache();
  const [first, second, third] = [1, 2, 3].map(() => jobOn(cache, "a"));
  const fetching = () => [first, second, third].map(({ source }) => source.observed);
  expect(fetching()).toEqual([true, false, false]);
  first.running.unsubscribe();
  expect(fetching()).toEqual([false, true, false]);
  second.source.next("table");
  expect([first.got, second.got, third.got]).toEqual([[], ["table"], ["table"]]);

  for (const { running } of [second, third]) running.unsubscribe();
  const recovered = jobOn(cache, "a");
  expect([recovered.got, recovered.source.observed]).toEqual([["table"], false]);
  recovered.running.unsubscribe();
  jobOn(cache, "b");
  expect(jobOn(cache, "a").source.observed).toBe(true);
});
