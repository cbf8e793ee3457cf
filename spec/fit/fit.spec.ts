import { describe, expect, it } from "vitest";
import { InputError } from "../../core/input-error.ts";
import { fit } from "../../fit/fit.ts";
import { splitRows } from "../../fit/search/split.ts";
import { rowOf, tableOf } from "./formulas.ts";

// A named loss needs no pilot search.
const quick = { seed: 1, generations: 2, threads: 1, loss: "squared" };
// Few functions and nodes leave little to tune.
const small = { ...quick, functions: ["+", "*", "/"], maxSize: 9 };
const noisy = tableOf({ a: [-2, 2], b: [1, 3] }, 40, (a, b, noise) => Math.sin(2 * a) * b + a / b + noise / 10);
const shown = ({ front, formula, generations }) => JSON.stringify({ front, formula, generations });

describe("fit", () => {
  it("recovers a law in its plainest form whatever the units, and then stops", async () => {
    const data = tableOf({ m: [1e23, 9e24], r: [7e6, 4e7], idle: [0, 1] }, 60, (m, r) => (6.674e-11 * m) / (r * r));
    const { formula, ending, generations } = await fit(data, { seed: 1, threads: 1 });
    expect(String(formula)).toBe("y = 6.674e-11*m/r^2");
    expect(formula.inputs.map(({ name }) => name)).toEqual(["m", "r"]);
    expect(ending).toBe("solved");
    expect(generations).toBeLessThan(100);
  });

  it("ends its search when the caller's onStart throws", async () => {
    const onStart = () => {
      throw new Error("oops");
    };
    await expect(fit(noisy, { ...small, generations: undefined, seconds: 1000, onStart })).rejects.toThrow("oops");
  });

  it("reports a front whose scores are those of its formulas on all the rows, though it searched a sample", async () => {
    const data = tableOf({ a: [1, 2], b: [1, 3] }, 2600, (a, b, noise) => a * a * b + noise);
    const { front, rows, formula } = await fit(data, { ...small, generations: 0 });
    expect(rows).toMatchObject({ training: 2080, validation: 520 });
    expect(rows.searched).toBeLessThan(2080);
    expect(front.map((candidate) => candidate.formula)).toContain(formula);
    const y = data.target.values;
    for (const [place, candidate] of front.entries()) {
      const columns = candidate.formula.inputs.map(
        (input) => data.inputs.find(({ name }) => name === input.name).values,
      );
      const predictions = candidate.formula.predictColumns(columns, y.length);
      for (const [part, held] of Object.entries(splitRows(y.length, 1))) {
        const mean = (of) => held.reduce((sum, row) => sum + of(row), 0) / held.length;
        const [error, center] = [mean((row) => (y[row] - predictions[row]) ** 2), mean((row) => y[row])];
        expect(candidate[part].rmse).toBeCloseTo(Math.sqrt(error), 10);
        expect(candidate[part].r2).toBeCloseTo(1 - error / mean((row) => (y[row] - center) ** 2), 10);
      }
      if (place === 0) continue;
      expect(candidate.size).toBeGreaterThan(front[place - 1].size);
      expect(candidate.training.rmse).toBeLessThan(front[place - 1].training.rmse);
    }
  });

  it("never lets the held-out targets into the search", async () => {
    const values = noisy.target.values.slice();
    for (const row of splitRows(values.length, 1).validation) values[row] *= -1;
    async function formulasFor(data) {
      const found = [];
      const onStart = (run) =>
        run.events$.subscribe(({ type, program }) => type === "best" && found.push(String(program)));
      await fit(data, { ...small, loss: "auto", generations: 0, maxSize: 5, onStart });
      expect(found).not.toEqual([]);
      return found;
    }
    expect(await formulasFor({ ...noisy, target: { name: "y", values } })).toEqual(await formulasFor(noisy));
  });

  it("chooses a short formula for a line with noise", async () => {
    const data = tableOf({ a: [0, 10], b: [0, 1] }, 50, (a, _, noise) => 3 * a + 5 + noise);
    const { formula, front } = await fit(data, { ...quick, generations: 1, maxSize: 20 });
    expect(formula.size).toBeLessThan(front.at(-1).size);
    expect(formula.predict({ a: 5, b: 0.5 })).toBeCloseTo(20, 0);
  });

  it("fits a line to timestamps that differ only in their last digits", async () => {
    const data = tableOf({ time: [1.7e9, 1.7e9 + 60] }, 30, (time) => (time - 1.7e9) / 4);
    const { formula, size } = await fit(data, { ...quick, generations: 1 });
    expect(size).toBe(5);
    expect(formula.predict({ time: 1.7e9 + 400 })).toBeCloseTo(100, 3);
  });

  it("calls no fit exact that is wrong in a held-out row", async () => {
    const data = tableOf({ a: [1, 2] }, 30, (a) => 2 * a);
    data.target.values[splitRows(30, 1).validation[0]] += 1;
    expect((await fit(data, { ...quick, generations: 1 })).ending).toBe("finished");
  });

  it("offers no formula with a pole between the rows, even the true one", async () => {
    const data = tableOf({ a: [-1, 1] }, 40, (a) => 1 / a);
    for (const { formula } of (await fit(data, small)).front) expect(formula.predict({ a: 0 })).not.toBeNaN();
  });

  it.each([1, 2, 3, 9])("counts every node against a size limit of %i", async (maxSize) => {
    const { front } = await fit(noisy, { ...small, generations: 0, maxSize });
    const nodes = front.map(({ formula }) => String(formula.program).match(/[^\s()]+/g).length);
    expect(front.map(({ size }) => size)).toEqual(nodes);
    expect(Math.max(...nodes)).toBeLessThanOrEqual(maxSize);
  });

  it("keeps to the functions that it is given, with + and *", async () => {
    const { front } = await fit(noisy, { ...quick, generations: 1, functions: ["sin"], maxSize: 15 });
    const used = front.flatMap(({ formula }) => String(formula.program).match(/(?<=\()\S+/g) ?? []);
    expect(new Set(used)).toEqual(new Set(["+", "*", "sin"]));
  });

  it("repeats a timed search from its seed and generations, on other threads", async () => {
    const timed = await fit(noisy, { ...small, generations: undefined, seconds: 0.1 });
    expect(timed.ending).toBe("finished");
    expect(shown(await fit(noisy, { ...small, generations: timed.generations, threads: 2 }))).toBe(shown(timed));
  });

  it("gives the best so far when it is aborted", async () => {
    const stop = new AbortController();
    const onStart = (run) =>
      run.generations$.subscribe(({ generation }) => generation === quick.generations && stop.abort());
    const aborted = await fit(noisy, { ...small, generations: 1000, signal: stop.signal, onStart });
    expect(aborted.ending).toBe("aborted");
    expect(shown(aborted)).toBe(shown(await fit(noisy, small)));
  });

  it("holds no rows out of a tiny table", async () => {
    const data = tableOf({ a: [1, 9] }, 3, (a) => 2 * a + 1);
    const { formula, validation } = await fit(data, small);
    expect(validation).toBeUndefined();
    expect(formula.predict(rowOf(data, 0))).toBeCloseTo(data.target.values[0], 6);
  });

  it.each([
    [noisy, { seconds: 1, generations: 1 }, "give one or the other"],
    [noisy, { maxSize: 0 }, "maxSize must be a whole number from 1 to 200"],
    [noisy, { functions: ["tan"] }, 'not "tan"'],
    [noisy, { population: 5 }, "population is not an option"],
    [undefined, {}, "must be a list of columns"],
    [tableOf({ a: [0, 1] }, 9, () => NaN), {}, "only finite numbers"],
    [tableOf({ a: [0, 1] }, 1, (a) => a), {}, "never varies"],
    [tableOf({ a: [0, 1] }, 9, (a) => a * 1e200), {}, "give it in another unit"],
  ])("refuses wrong input (%#)", async (data, options, cause) => {
    const error = await fit(data, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(cause);
  });
});
