// Problems with several kinds of constant, trees and defined functions, and a plain interpreter to check them against.
import { defineProblem, typedPrimitives } from "../../../index.ts";

const definedFunctions = { adf0: { arity: 2 }, adf1: { arity: 1, uses: ["adf0", "x", "join"] }, adf2: { arity: 0 } };
const checksum = (output) =>
  [...JSON.stringify(output)].reduce((sum, sign) => (sum * 31 + sign.charCodeAt(0)) % 1009, 0);

export const AWKWARD = [
  "",
  'a "b" (c)',
  "1",
  "x",
  "*/ `x` \\ \n \u2028 \ud800 </script>",
  null,
  true,
  [1, ["2"]],
  JSON.parse('{"__proto__":{"a b":1}}'),
];

const text = {
  cases: [{ x: "a" }, { x: 2 }, { x: "" }],
  terminals: { x: ({ x }) => x },
  functions: {
    join: (a, b) => `${JSON.stringify(a)}${JSON.stringify(b)}`.slice(-24),
    '*/ "odd" \u2028`name`'(a) {
      return typeof a;
    },
  },
  constants: { digit: (random) => random.int(10), "any: value": (random) => random.pick(AWKWARD) },
  error: checksum,
};

const logic = {
  cases: Array.from({ length: 8 }, (_, setting) => [0, 1, 2].map((bit) => ((setting >> bit) & 1) === 1)),
  terminals: { x: (bits) => bits[0], y: (bits) => bits[1], z: (bits) => bits[2] },
  functions: { join: (a, b) => !(a && b), or: (a, b) => a || b },
  constants: (random) => random.chance(0.5),
  error: checksum,
};

const typed = typedPrimitives()
  .terminal("n", "number", ({ n }) => n)
  .constants("number", (random) => random.int(3))
  .constants("number", (random) => random.float())
  .constants("word", (random) => random.pick(["a", "b c"]))
  .function("length", ["word"], "number", (word) => word.length)
  .function("repeat", ["word", "number"], "word", (word, times) => word.repeat(times).slice(0, 5))
  .function("-", ["number", "number"], "number", (a, b) => Math.min(Math.abs(a - b), 9))
  .definedFunction("adf0", ["word", "number"], "number")
  .definedFunction("adf1", ["number"], "word");

export const DEFINITIONS = {
  "kinds of constant": text,
  "defined functions": { ...text, definedFunctions },
  "Boolean defined functions": { ...logic, definedFunctions },
  "trees and defined functions": { ...text, definedFunctions, trees: { name: {}, "a b": { uses: ["x", "adf1"] } } },
  "lazy functions": { ...logic, definedFunctions, lazy: { if: (_, test, yes, no) => (test() ? yes() : no()) } },
  "typed trees": {
    primitives: typed.returning({ count: "number", label: { returns: "word" } }),
    cases: [{ n: 0 }, { n: 2 }],
    error: checksum,
  },
};

export const RICH = Object.entries(DEFINITIONS).map(([name, definition]) => [
  name,
  defineProblem(definition),
  definition,
]);

/** What a program gives, worked out from its names alone. */
export function interpreted({ primitives: { all, layout } }, program, state) {
  const bodyOf = (name) => program.children[layout.branches.indexOf(name)];
  function value({ name, constant, children }, given) {
    if (constant !== undefined) return constant;
    if (/^arg\d$/.test(name)) return given[name[3]];
    const values = () => children.map((child) => value(child, given));
    if (/^adf\d$/.test(name)) return value(bodyOf(name), values());
    const { kind, apply } = all.find((primitive) => primitive.name === name);
    if (kind === "function") return apply(...values());
    return apply(state, ...children.map((child) => () => value(child, given)));
  }
  if (!layout?.named) return value(layout ? bodyOf("main") : program);
  return Object.fromEntries(layout.branches.slice(layout.definitions).map((name) => [name, value(bodyOf(name))]));
}
