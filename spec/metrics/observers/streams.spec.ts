import fc from "fast-check";
import { from, lastValueFrom, toArray } from "rxjs";
import {
  ant,
  cellular,
  collapse,
  evolve,
  genotypes,
  phenotypicEntropy,
  resume,
  runningSpearman,
  stagnation,
  stopOnCollapse,
  stopOnCorrelation,
  stopOnStagnation,
} from "skerry";
import { describe, expect, test } from "vitest";
import { spearman } from "../../../metrics/statistics/spearman.ts";
import { scratchFolder } from "../../command.ts";

const all = (stream) => lastValueFrom(stream.pipe(toArray()));
const where = async (events, operator) => (await all(from(events).pipe(operator))).map((event) => event.generation);
const counts = (values) => values.map((value, generation) => ({ generation, measures: { genotypes: value } }));

describe("operators", () => {
  test("stagnation passes once for each spell without a new best", async () => {
    const events = [0, 0, 0, 0, 4, 4, 6, 6, 6, 6].map((improvedAt, generation) => ({ generation, improvedAt }));
    expect(await where(events, stagnation({ generations: 2 }))).toEqual([2, 8]);
  });

  test("collapse is judged against the peak so far, or a threshold, and may have to last", async () => {
    const [events, measure] = [counts([0, 10, 6, 5, 4, 20, 9, Number.NaN, 9, 9]), genotypes()];
    expect(await where(events, collapse({ measure }))).toEqual([3, 6, 8]);
    expect(await where(events, collapse({ measure, share: 0.4 }))).toEqual([4]);
    expect(await where(events, collapse({ measure, generations: 2 }))).toEqual([4, 9]);
    expect(await where(events, collapse({ measure, below: 5 }))).toEqual([0, 4]);
  });

  test("runningSpearman is the correlation of each full window", () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(5), fc.nat(5))),
        fc.integer({ min: 3, max: 6 }),
        async (pairs, window) => {
          const events = pairs.map(([best, meanSize], generation) => ({ generation, best, meanSize }));
          const expected = events.slice(window - 1).map(({ generation }) => {
            const seen = pairs.slice(generation + 1 - window, generation + 1);
            return { generation, rho: spearman(...[0, 1].map((side) => seen.map((pair) => pair[side]))) };
          });
          expect(await all(from(events).pipe(runningSpearman({ x: "best", y: "meanSize", window })))).toEqual(expected);
        },
      ),
    ));

  test("wrong options and missing measures are named", async () => {
    expect(() => stagnation({ generations: 0 })).toThrow("stagnation: generations must be a whole number");
    expect(() => collapse({ measure: "entropy" })).toThrow("collapse: measure must be a measure");
    expect(() => collapse({ measure: "best", share: 0.5, below: 1 })).toThrow("below must not be given together");
    expect(() => stopOnCorrelation({ x: "best", y: "meanSize" })).toThrow("above must be given");
    await expect(where(counts([1]), collapse({ measure: phenotypicEntropy() }))).rejects.toThrow(
      "does not measure phenotypicEntropy",
    );
  });
});

describe("stop rules", () => {
  const experiment = {
    problem: ant(),
    preset: "folino",
    model: cellular(),
    population: 100,
    generations: 60,
    seed: 1,
    earlyStop: false,
    threads: 1,
  };
  const fall = { measure: phenotypicEntropy(), share: 0.8, generations: 2 };
  const pair = { x: "generation", y: phenotypicEntropy(), window: 8 };
  const whole = all(evolve({ ...experiment, measures: [phenotypicEntropy()] }).generations$);

  test.each([
    ["stagnation", stopOnStagnation({ generations: 4 }), stagnation({ generations: 4 }), () => true],
    ["collapse of phenotypicEntropy", stopOnCollapse(fall), collapse(fall), () => true],
    [
      "correlation of generation and phenotypicEntropy",
      stopOnCorrelation({ ...pair, below: -0.3 }),
      runningSpearman(pair),
      ({ rho }) => rho < -0.3,
    ],
  ])("%s ends a run where its operator first fires, also on threads and after a resume", async (...row) => {
    const [stoppedBy, rule, operator, fires] = row;
    const { generation } = (await all(from(await whole).pipe(operator))).find(fires);
    const ending = { ending: "stopped", stoppedBy, generation };
    expect(await evolve({ ...experiment, stop: [rule], threads: 2 }).result).toMatchObject(ending);

    const checkpoint = scratchFolder();
    const cut = evolve({ ...experiment, stop: [rule], checkpoint });
    cut.generations$.subscribe((event) => event.generation === generation - 1 && cut.abort());
    expect((await cut.result).ending).toBe("aborted");
    expect(await (await resume(checkpoint, { threads: 1 })).result).toMatchObject(ending);
  });
});
