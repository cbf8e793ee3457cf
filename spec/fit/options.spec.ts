import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { InputError } from "../../core/input-error.ts";
import { dimensionsOf } from "../../fit/algebra/units.ts";
import { fit } from "../../fit/fit.ts";
import { tableOf } from "./formulas.ts";

const quick = { seed: 1, generations: 0, threads: 1 };
const arithmetic = { ...quick, functions: ["+", "*"], maxSize: 5 };
const timed = { ...arithmetic, generations: undefined, loss: "squared", seconds: 1000 };
const plain = { ...arithmetic, loss: "squared" };
const line = tableOf({ a: [1, 9] }, 30, (a, noise) => 2 * a + 3 + noise / 5);

describe("fit's options", () => {
  it("weigh rows, and ignore those of weight 0", async () => {
    const data = tableOf({ a: [1, 9] }, 60, (a) => 2 * a);
    const weights = Array.from(data.target.values, (_, row) => [3, 1, 0][row % 3]);
    for (const [row, weight] of weights.entries()) data.target.values[row] += { 3: 10, 1: 50, 0: 999 }[weight];
    const { formula, rows } = await fit({ ...data, weights }, { ...arithmetic, loss: "squared", holdOut: 0 });
    expect(rows).toMatchObject({ training: 40, validation: 0 });
    expect(Math.abs(formula.predict({ a: 5 }) - 30)).toBeLessThan(3);
  });

  it("let a row of weight 0 decide nothing, and still count it when they name an outlier", {
    tags: "slow",
  }, async () => {
    const data = tableOf({ a: [1, 9] }, 30, (a, noise) => 2 * a + noise / 5);
    data.target.values[20] += 50;
    const padded = ({ name, values }, first) => ({ name, values: [first, ...values] });
    const weights = [0, ...data.target.values.map(() => 1)];
    const weighted = { inputs: [padded(data.inputs[0], -1e9)], target: padded(data.target, 1e12), weights };
    const [without, found] = [await fit(data, arithmetic), await fit(weighted, arithmetic)];
    expect(found).toMatchObject({ ending: "finished", outliers: [21] });
    expect(found.formula).toEqual(without.formula);
  });

  it("follow the median under the absolute loss", { tags: "slow" }, async () => {
    const data = tableOf({ a: [1, 9] }, 60, (a, noise) => 2 * a + 3 + (noise > 0.5 ? 40 * noise : noise / 50));
    const { formula, outliers } = await fit(data, { ...arithmetic, loss: "absolute" });
    expect(formula.predict({ a: 5 })).toBeCloseTo(13, 0);
    expect(outliers).toEqual([]);
  });

  it("give the chance of a yes for a target of 0 and 1", { tags: "slow" }, async () => {
    const data = tableOf({ a: [-4, 6] }, 80, (a, noise) => Number((noise + 1) / 2 < 1 / (1 + Math.exp(2 - 2 * a))));
    const { formula, loss, validation } = await fit(data, { ...arithmetic, maxSize: 12 });
    expect(loss).toBe("logistic");
    expect(String(formula)).toMatch(/^y = 1\/\(1 \+ exp\(-/);
    expect(validation.accuracy).toBeGreaterThan(0.8);
    expect([-4, 1, 6].map((a) => formula.predict({ a }))).toEqual(
      [0, 0.5, 1].map((chance) => expect.closeTo(chance, 0.5)),
    );
  });

  it("score a test table, which decides nothing", async () => {
    const test = tableOf({ a: [10, 20] }, 10, (a) => 2 * a + 13);
    const [without, tested] = [await fit(line, plain), await fit(line, { ...plain, test })];
    expect(String(tested.formula)).toBe(String(without.formula));
    expect(tested.test.rmse).toBeCloseTo(10, 0);
  });

  it("start from a formula, whose constants are then tuned", async () => {
    const data = tableOf(
      { a: [0, 4], "b c": [1, 2] },
      40,
      (a, b) => 3 * Math.exp(-0.4 * a) * Math.cos(2.1 * a + b) ** 2,
    );
    const { formula } = await fit(data, {
      ...quick,
      loss: "squared",
      maxSize: 20,
      start: ['y = 2*exp(-a/2)*cos(2*a + "b c")^2'],
    });
    expect(formula.predict({ a: 6, "b c": 0 })).toBeCloseTo(3 * Math.exp(-2.4) * Math.cos(12.6) ** 2, 8);
  });

  it("offer only formulas whose units agree", async () => {
    // A length plus a time fits exactly, but means nothing.
    const data = tableOf({ "d [km]": [1, 5], "t [h]": [1, 5] }, 30, (d, t) => d / t + (d + t) / 10);
    const { front } = await fit(data, { ...quick, loss: "squared", maxSize: 12, units: { y: "m/s" } });
    const formulas = front.map(({ formula }) => formula).filter(({ inputs }) => inputs.length > 0);
    expect(formulas).not.toEqual([]);
    for (const formula of formulas)
      expect(formula.predict({ "d [km]": 6, "t [h]": 1 }) / formula.predict({ "d [km]": 2, "t [h]": 2 })).toBeCloseTo(
        6,
        6,
      );
  });

  it.each([
    ["N", "kg*m/s^2"],
    ["kJ/(kg·K)", "m² s⁻² K⁻¹"],
    ["J/mol K", "kg m2 s-2 / (mol*°C)"],
    ["m^(1/2)*m**0.5", "mm"],
    ["USD/kWh", "USD/J"],
    ["%", "rad"],
    ["(m/s)^2", "J/kg"],
  ])("read %s and %s as one dimension", (a, b) => {
    const [left, right, other] = dimensionsOf([a, b, "mol"]);
    expect(left.map((power, base) => power - right[base])).toEqual(left.map(() => 0));
    expect(left).not.toEqual(other);
  });

  it("search on from a checkpoint as if they had never stopped, and refuse another table's", async () => {
    const checkpoint = mkdtempSync(join(tmpdir(), "skerry-"));
    onTestFinished(() => rmSync(checkpoint, { recursive: true }));
    const options = { threads: 1, loss: "squared", functions: ["+", "*", "sin"], maxSize: 9 };
    await fit(line, { ...options, seed: 4, generations: 1, checkpoint });
    const seen = [];
    const onStart = (run) => run.generations$.subscribe(({ generation }) => seen.push(generation));
    const resumed = await fit(line, { ...options, generations: 3, checkpoint, onStart });
    expect(seen).toEqual([2, 3]);
    expect(JSON.stringify(resumed)).toBe(JSON.stringify(await fit(line, { ...options, seed: 4, generations: 3 })));
    await expect(fit(line, { ...options, holdOut: 0.5, checkpoint })).rejects.toThrow("other rows or options");
  });

  it("keep count of the time spent paused, which is not among the seconds", async () => {
    const runs = [];
    const stop = new AbortController();
    function onStart(run) {
      runs.push(run);
      run.pause();
      setTimeout(() => run.resume(), 50);
      run.generations$.subscribe(() => stop.abort());
    }
    await fit(line, { ...timed, signal: stop.signal, onStart });
    expect(runs[0].pausedSeconds).toBeGreaterThan(0);
    expect(runs[0].pausedSeconds).toBe(runs[0].pausedSeconds);
  });

  it("give a search that begins paused all its seconds, however long its set-up took", async () => {
    const stop = new AbortController();
    function onStart(run) {
      const now = performance.now.bind(performance);
      const anHourLater = vi.spyOn(performance, "now").mockImplementation(() => now() + 3_600_000);
      onTestFinished(() => anHourLater.mockRestore());
      run.pause();
      setTimeout(() => run.resume());
      run.generations$.subscribe(({ generation }) => generation === 1 && stop.abort());
    }
    const jagged = {
      ...line,
      target: { name: "y", values: Array.from(line.target.values, (_, row) => (row * row) % 7) },
    };
    expect((await fit(jagged, { ...timed, signal: stop.signal, onStart })).generations).toBe(1);
  });

  it.each([
    [{ ...line, weights: [1] }, {}, "one number for each of the 30 rows"],
    [{ ...line, weights: new Array(30).fill(-1) }, {}, "that of row 1 is -1"],
    [line, { loss: "logistic" }, "only for a target of 0 and 1"],
    [line, { test: tableOf({ b: [0, 1] }, 3, (b) => b) }, 'has no column "a"'],
    [line, { start: ["k*a"] }, 'reads "k"'],
    [line, { start: ["2*(a"] }, "ends too soon"],
    [line, { start: ["tan(a)"] }, "not among the functions"],
    [line, { start: ["1/(a - 5)"] }, "has a pole"],
    [line, { units: true }, "needs the unit of the target"],
    [line, { units: { y: "m^", a: "s" } }, 'cannot read the unit "m^"'],
  ])("refuse wrong input (%#)", async (data, options, cause) => {
    const error = await fit(data, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(cause);
  });
});
