import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { portableMath } from "../../core/math.ts";
import { VERSION } from "../../core/version.ts";

const SPECIAL = [0, 1, 2, 3, 0.5, 5e-324, 1e-310, 709.7, 745, 1e22, Number.MAX_VALUE, Infinity, Number.NaN].flatMap(
  (x) => [x, -x],
);
const spread = (count, at) => Array.from({ length: count }, (_, index) => at(((index + 1) * Math.SQRT2) % 1));
const INPUTS = [
  ...SPECIAL,
  ...spread(3000, (share) => 6 * share - 3),
  ...spread(1000, (share) => 1500 * share - 750),
  ...spread(1000, (share) => 10 ** (616 * share - 308)),
  ...spread(300, (share) => (Math.round(1e6 * share) * Math.PI) / 2),
];

/** How many doubles apart. A zero, an infinity or NaN must be met exactly. */
function ulps(value, reference) {
  if (reference === 0 || !Number.isFinite(reference)) return Object.is(value, reference) ? 0 : Infinity;
  const [a, b] = new BigInt64Array(Float64Array.of(value, reference).buffer);
  return Math.abs(Number(a - b));
}

describe("portableMath", () => {
  const { pow, ...unary } = portableMath;

  it.each(Object.keys(unary))("has a %s within rounding of the engine's", (name) => {
    const allowed = ["tan", "tanh", "atanh"].includes(name) ? 3 : 2;
    expect(INPUTS.filter((x) => ulps(unary[name](x), Math[name](x)) > allowed)).toEqual([]);
  });

  it("has a pow within rounding of the engine's", () => {
    const pairs = [
      ...SPECIAL.flatMap((base) => SPECIAL.map((exponent) => [base, exponent])),
      ...INPUTS.map((base, index) => [base, (700 * Math.sin(index)) / Math.log(Math.abs(base))]),
      ...INPUTS.map((base, index) => [base, (index % 21) - 10]),
    ];
    expect(pairs.filter(([base, exponent]) => ulps(pow(base, exponent), base ** exponent) > 2)).toEqual([]);
  });

  it("is exact where the answer is whole", () => {
    const { log2, log10 } = portableMath;
    expect([pow(10, 15), pow(-3, 5), pow(2, -3), pow(49, 0.5), log2(8), log10(1000)]).toEqual([
      1e15, -243, 0.125, 7, 3, 3,
    ]);
  });

  it("is all that decides a result or a measure", () => {
    const unportable = /\bMath\.(exp|log|pow|a?sin|a?cos|a?tan|cbrt|hypot|random)\w*\b|\*\* \(?-?\d*[./]/;
    const code = (file) => readFileSync(file, "utf8").replace(/\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\n\\]|\\.)*"/g, "");
    const files = ["core", "problems", "metrics", "actors", "fit"]
      .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
      // These compare finished runs, and the exports only write formulas down.
      .filter((file) => file.endsWith(".ts") && !/^(metrics\/statistics|fit\/export)\b/.test(file));
    expect(files.filter((file) => unportable.test(code(file)))).toEqual([]);
  });
});

it("knows the package's version", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync("package.json", "utf8")).version);
});
