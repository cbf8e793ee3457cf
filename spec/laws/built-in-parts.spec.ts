import { describe, test } from "vitest";
import { catalogue } from "../../catalogue.ts";
import { PrimitiveSet } from "../../core/program/primitives.ts";
import * as parts from "../../parts.ts";
import {
  checkController,
  checkCrossover,
  checkDistance,
  checkMeasure,
  checkMutation,
  checkProblem,
  checkSelection,
  checkTopology,
} from "../kit/index.ts";

const evenly = (...operators) => operators.map((operator) => ({ operator, weight: 1 }));
const table = {
  inputs: [{ name: "x", values: [-2, 0, 0.5, 3, 7] }],
  target: { name: "y", values: [4, 0, 0.25, 9, 49] },
};
const descriptors = { size: { range: [1, 12], bins: 4 }, depth: { range: [0, 4], bins: 2 } };
const search = {
  table: { ...table, functions: ["+", "*", "/", "sqrt", "log", "sin"] },
  loss: "squared",
  ranges: [[-2, 7]],
  levels: [5],
  maxSize: 30,
};
// The operators of `fit` know its language, and leave the size of a sum to the engine.
const onFormulas = { primitives: catalogue.get("formulaSearch")(search).primitives, keepsLimits: false };

/** The options to build a part with, where it needs some or they change how it works. */
const OPTIONS = {
  constantMutation: [{}, { spread: 0.5 }],
  mixedCrossover: [evenly(parts.subtreeCrossover(), parts.onePointCrossover(), parts.sizeFairCrossover())],
  mixedMutation: [evenly(parts.subtreeMutation(), parts.pointMutation(), parts.hoistMutation())],
  stopOnStagnation: [{ generations: 3 }],
  stopOnCollapse: [{ measure: parts.phenotypes() }],
  stopOnCorrelation: [{ x: "best", y: "generation", above: 0.5 }],
  tournament: [{ size: 3 }],
  edgeList: [{ edges: [[0, 1]] }],
  union: [{ of: [parts.ring(), parts.randomTopology()] }],
  nested: [{ groups: 2, within: parts.randomTopology(), between: parts.ring() }],
  parity: [{ bits: 4 }, { bits: 7 }],
  multiplexer: [{ addressBits: 2 }],
  regression: [{ ...table, functions: ["+", "*", "/", "sin", "exp", "log"], constants: true }],
  schemaMatches: [{ pattern: "(f _ y)" }, { pattern: "(f x _)", rooted: true }],
  hypervolume: [{ reference: { fitness: 12.3, size: 20 } }],
  coverage: [{ descriptors }],
  qdScore: [{ descriptors, baseline: 7.1 }],
  formulaSearch: [search],
  knownFormulaMutation: [{ programs: ["(* x x)"] }],
  termMutation: [{ mutation: parts.pointMutation(), keep: 0.3 }],
};

/** What a part claims beyond the laws of its kind, or the examples that it is meant for. */
const LAW_OPTIONS = {
  depthWeightedDistance: { metric: true },
  // Constants share one code.
  ekartNemethDistance: { metric: "pseudo" },
  edgeList: { counts: [2, 3, 10] },
  nested: { counts: [2, 6, 20] },
  schemaMatches: { primitives: new PrimitiveSet([2, 0, 0].map((arity, symbol) => ({ name: "fxy"[symbol], arity }))) },
  insertMutation: onFormulas,
  knownFormulaMutation: onFormulas,
  newTermMutation: onFormulas,
  termCrossover: onFormulas,
  termMutation: onFormulas,
};

const LAWS = {
  measure: checkMeasure,
  problem: checkProblem,
  crossover: checkCrossover,
  mutation: checkMutation,
  distance: checkDistance,
  topology: checkTopology,
  selection: checkSelection,
  controller: checkController,
  "stop rule": checkController,
};

/** The roles for which the kit has no laws, and why. */
const EXEMPT = {
  breeder: "it needs a run, in which the engine checks all that it gives",
  emigration: "the exchange checks the places that a migration policy gives",
  immigration: "the exchange checks the places that a migration policy gives",
  "migration rule": "it is a comparison of two readings",
  replacement: "it is a verdict on two fitness values",
};

describe("each built-in part obeys the laws of its role", () => {
  const covered = [...catalogue.keys()].filter((kind) => !EXEMPT[catalogue.get(kind).role]);
  test.for(covered)("%s", (kind) => {
    const create = catalogue.get(kind);
    for (const options of OPTIONS[kind] ?? [{}]) LAWS[create.role](create(options), { runs: 25, ...LAW_OPTIONS[kind] });
  });
});
