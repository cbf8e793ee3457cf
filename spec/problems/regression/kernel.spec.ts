import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Random } from "../../../core/random.ts";
import { functionsNamed } from "../../../problems/regression/functions/index.ts";
import { applied } from "../../../problems/regression/kernel/kernel.ts";
import { inKernel } from "./plain.ts";

// Node's own functions are within one ulp of the truth, and nearly always the nearest double.
const REFERENCES = {
  sin: [Math.sin, 2],
  cos: [Math.cos, 2],
  exp: [Math.exp, 1],
  log: [Math.log, 1],
  sqrt: [Math.sqrt, 0],
  tanh: [Math.tanh, 4],
  asin: [Math.asin, 4],
  acos: [Math.acos, 4],
  atan: [Math.atan, 3],
  "log, protected": [(x) => (x === 0 ? 0 : Math.log(Math.abs(x))), 1],
  "sqrt, protected": [(x) => Math.sqrt(Math.abs(x)), 0],
};

const random = new Random({ seed: 1, purpose: "arguments" });
const drawn = (count, draw) => Array.from({ length: count }, (_, index) => draw(index));
// NaN has many bit patterns, so it is given one.
const bitsOf = (values) => new BigInt64Array(Float64Array.from(values, (x) => (Number.isNaN(x) ? NaN : x)).buffer);
const fromBits = (bits) => new Float64Array(BigInt64Array.of(bits).buffer)[0];
const neighbours = (x) => [-1n, 0n, 1n].map((step) => fromBits(bitsOf([x])[0] + step));

const MAGNITUDES = {
  "every binade": drawn(2098 * 3, (index) => (1 + random.float()) * 2 ** ((index % 2098) - 1074)),
  "ordinary values": drawn(6000, (index) => random.float() * [1, 4, 50, 750][index % 4]),
  "values near 1": drawn(1000, (index) => 1 + (random.float() - 0.5) / 2 ** (index % 53)),
  "the edges of exp's range": drawn(1000, (index) =>
    index % 2 ? 707 + 4 * random.float() : 707 + 40 * random.float(),
  ),
  "near multiples of π/2": [
    ...drawn(1000, (index) => ((index + 1) * Math.PI) / 2),
    ...drawn(1000, (index) => (Math.ceil(random.float() * 2 ** (10 + (index % 40))) * Math.PI) / 2),
    // The double that comes nearest of all.
    6381956970095103 * 2 ** 797,
  ].flatMap(neighbours),
  "the ends of the doubles": [Number.MIN_VALUE, 2 ** -1022, Number.MAX_VALUE, 709.782712893384, 745.1332191019411],
};

describe.each(Object.entries(REFERENCES))("%s", (title, [reference, allowedUlps]) => {
  const [name, isProtected] = title.split(", ");
  const operator = functionsNamed([name])[0][isProtected ? "protectedKernel" : "kernel"];

  it.each(Object.entries(MAGNITUDES))(`is within ${allowedUlps} ulp over %s`, (_, magnitudes) => {
    const values = [...magnitudes, ...magnitudes.map((x) => -x)];
    const [found, wanted] = [bitsOf(inKernel(operator, values)), bitsOf(values.map(reference))];
    const wrong = values.filter((_, at) => Math.abs(Number(found[at] - wanted[at])) > allowedUlps);
    expect(wrong.slice(0, 5)).toEqual([]);
  });

  it("is exact for zeros, infinities and NaN", () => {
    const values = [0, -0, Infinity, -Infinity, NaN];
    expect([...inKernel(operator, values)]).toEqual(values.map(reference));
  });

  it("gives a value the same result among ordinary ones as beside NaN, which rules out every short cut", () => {
    const values = [...MAGNITUDES["ordinary values"], ...MAGNITUDES["values near 1"], ...MAGNITUDES["every binade"]];
    const ordinary = values
      .filter((x) => x > 2 ** -1022 && x < 512)
      .map((x, at) => (name === "exp" && at % 2 ? -x : x));
    const besideNaN = inKernel(
      operator,
      ordinary.flatMap((x) => [x, NaN]),
    ).filter((_, at) => at % 2 === 0);
    const found = inKernel(operator, ordinary);
    expect(ordinary.filter((_, at) => !Object.is(found[at], besideNaN[at]))).toEqual([]);
  });

  it("gives a value the same result whatever lies beside it", () => {
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.double(), fc.double({ min: -9, max: 9 })), { maxLength: 20 }), (values) => {
        expect([...inKernel(operator, values)]).toEqual(values.map((value) => inKernel(operator, [value])[0]));
      }),
    );
  });
});

it("raises to a power as C does, to within the rounding of the exponent", () => {
  const [{ kernel }] = functionsNamed(["pow"]);
  const operand = fc.oneof(fc.integer({ min: -9, max: 9 }), fc.double({ min: -30, max: 30, noNaN: true }));
  fc.assert(
    fc.property(operand, operand, (x, y) => {
      const [found, wanted] = [applied(kernel, x, y), x ** y];
      if (wanted === 0 || !Number.isFinite(wanted)) return Object.is(found, wanted);
      const doubt = 5e-16 * (1 + Math.abs(y * Math.log(Math.abs(x)) || 0)) * Math.abs(wanted) + Number.MIN_VALUE;
      return Math.abs(found - wanted) <= doubt;
    }),
    { numRuns: 2000 },
  );
  expect([applied(kernel, NaN, 0), applied(kernel, 1, NaN)]).toEqual([NaN, NaN]);
});
