import * as sk from "../../dist/index.js";

const xs = Array.from({ length: 12 }, (_, row) => row / 4 - 1);
const zs = xs.map((_, row) => ((row * 7) % 5) + 0.5);

export const table = () =>
  sk.regression({
    ...pickColumns(`x,z,y\n${xs.map((x, row) => [x, zs[row], x * x * zs[row] + 1 / zs[row]]).join("\n")}\n`),
    functions: ["+", "-", "*", "/", "square", "sqrt", "sin", "cos", "exp", "log"],
    constants: true,
  });

function pickColumns(text) {
  const { inputs, target } = sk.trainingData(sk.parseTable(text), { target: "y" });
  return { inputs, target };
}

const polynomial = () =>
  sk.defineProblem({
    cases: (random) => Array.from({ length: 8 }, () => random.float() * 4 - 2),
    terminals: { x: (x) => x },
    functions: { "+": (a, b) => a + b, "*": (a, b) => a * b, abs: Math.abs },
    constants: (random) => random.int(5),
    error: (output, x) => Math.abs(output - (x * x * x - 2.5 * x)),
  });

const workingAge = () =>
  sk.defineProblem({
    primitives: sk
      .typedPrimitives()
      .terminal("age", "number", (age) => age)
      .constants("number", (random) => random.int(100))
      .function("+", ["number", "number"], "number", (a, b) => a + b)
      .function("<", ["number", "number"], "boolean", (a, b) => a < b)
      .function("and", ["boolean", "boolean"], "boolean", (a, b) => a && b)
      .returning("boolean"),
    cases: [3, 12, 17, 18, 25, 40, 64, 65, 70, 90],
    error: (output, age) => Number(output !== (age >= 18 && age < 65)),
  });

const walker = () =>
  sk.defineProblem({
    cases: [4, 17, 29],
    terminals: { step: (state) => ++state.at, back: (state) => --state.at, wait: ({ at }) => at },
    functions: { both: (_, second) => second },
    lazy: { "if-short": ({ at, goal }, yes, no) => (at < goal ? yes() : no()) },
    simulate(run, goal, random) {
      const state = { at: -random.int(4), goal };
      for (let turn = 0; turn < 5; turn++) run(state);
      return Math.abs(goal - state.at);
    },
  });

const mix = (...operators) => operators.map((operator, index) => ({ operator, weight: index + 1 }));
const small = { population: 60, generations: 8, earlyStop: false, measures: [sk.phenotypes(), sk.genotypes()] };
const folino = (settings) => ({ preset: "folino", ...small, ...settings });
const burke = (settings) => ({ preset: "burke", ...small, ...settings });
const parity = (bits) => sk.parity({ bits });
const mux6 = () => sk.multiplexer({ addressBits: 2 });

/** The experiments whose results in the release 474037b stand in stored/runs.json, by name. */
export const RUNS = {
  "ant, folino's own islands": () =>
    folino({ problem: sk.ant(), seed: 1, population: 100, generations: 12, measures: sk.paperMeasures() }),
  "parity, burke's own deme": () =>
    burke({ problem: parity(5), seed: 2, population: undefined, generations: 5, measures: sk.paperMeasures() }),
  "quartic, direct grid": () =>
    folino({
      problem: sk.quartic(),
      seed: 3,
      model: sk.cellular(),
      measures: [sk.phenotypicEntropy(), ...sk.gridMeasures()],
    }),
  "mux, greedy grid in blocks, lineage": () =>
    folino({
      problem: mux6(),
      seed: 4,
      model: sk.cellular({ grid: [10, 6], blocks: 3, neighborhood: "von-neumann", replacement: sk.greedy() }),
      measures: [sk.rootAncestors(), sk.nodeTags()],
    }),
  "koza1, probabilistic grid": () =>
    folino({ problem: sk.koza1(), seed: 5, model: sk.cellular({ replacement: sk.probabilistic() }) }),
  "ant, lexicase, lagging ring": () =>
    folino({
      problem: sk.ant({ steps: 600 }),
      seed: 6,
      selection: sk.lexicase(),
      model: sk.islands({ count: 3, topology: sk.ring(), migration: { every: 2, lag: 3 } }),
      measures: [sk.rootAncestors(), sk.casesSolved()],
    }),
  "table, epsilon-lexicase, mixed mutations": () =>
    burke({
      problem: table(),
      seed: 7,
      selection: sk.epsilonLexicase(),
      crossoverRate: 0.5,
      mutationRate: 0.5,
      mutation: sk.mixedMutation(
        mix(sk.hoistMutation(), sk.shrinkMutation(), sk.pointMutation(), sk.constantMutation({ spread: 0.2 })),
      ),
    }),
  "koza1, nsga2, size-fair crossover": () =>
    burke({ problem: sk.koza1(), seed: 8, selection: sk.nsga2(), crossover: sk.sizeFairCrossover() }),
  "parity, sharing, the survey's measures": () =>
    burke({
      problem: parity(4),
      seed: 9,
      generations: 5,
      selection: sk.fitnessSharing(),
      measures: sk.surveyMeasures(),
    }),
  "mux, crowding, one-point crossover": () =>
    burke({ problem: mux6(), seed: 10, selection: sk.crowding(), crossover: sk.onePointCrossover() }),
  "own problem, double tournament, torus of islands": () =>
    folino({
      problem: polynomial(),
      seed: 11,
      selection: sk.doubleTournament(),
      crossoverRate: 0.7,
      mutationRate: 0.2,
      model: sk.islands({
        count: 4,
        topology: sk.torus(),
        migration: { every: 2, send: sk.sendMostDistant(), replace: sk.replaceMostSimilar() },
      }),
    }),
  "typed problem, mixed crossovers": () =>
    burke({
      problem: workingAge(),
      seed: 12,
      crossoverRate: 0.6,
      mutationRate: 0.3,
      crossover: sk.mixedCrossover(mix(sk.onePointCrossover(), sk.sizeFairCrossover(), sk.subtreeCrossover())),
    }),
  "simulation, parsimony, early stop": () =>
    burke({ problem: walker(), seed: 13, selection: sk.lexicographicParsimony(), earlyStop: true }),
  "ant, islands that differ, stagnation": () =>
    folino({
      problem: sk.ant(),
      seed: 14,
      population: 90,
      generations: 40,
      stop: [sk.stopOnStagnation({ generations: 4 })],
      model: sk.islands({
        topology: sk.star(),
        migration: { every: 2, when: sk.whenFalling({ measure: sk.genotypes() }) },
        demes: [{ population: 20, selection: sk.pygmies() }, { model: sk.cellular({ grid: [6, 5] }) }, {}],
      }),
    }),
  "quartic, small world, collapse": () =>
    burke({
      problem: sk.quartic(),
      seed: 15,
      generations: 20,
      stop: [sk.stopOnCollapse({ measure: sk.genotypes(), share: 0.6 })],
      model: sk.islands({
        count: 6,
        topology: sk.smallWorld(),
        migration: { every: 2, send: sk.sendRandom(), replace: sk.replaceRandom() },
      }),
    }),
  "parity, a method on each island of a hypercube": () =>
    burke({
      problem: parity(4),
      seed: 16,
      population: 160,
      generations: 6,
      model: sk.islands({
        topology: sk.hypercube(),
        migration: { every: 3, send: sk.sendByTournament({ size: 3 }) },
        demes: [
          sk.implicitSharing(),
          sk.negativeCorrelation(),
          sk.rootQuartic(),
          sk.caseWeighting(),
          sk.focus(),
          sk.incestPrevention(),
          sk.fittest(),
          sk.tournament({ size: 2 }),
        ].map((selection) => ({ selection })),
      }),
    }),
};
