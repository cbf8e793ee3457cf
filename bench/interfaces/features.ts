// One experiment for each feature. It is loaded by the library, by the command and on a page.
import * as skerry from "skerry";

const cases = Array.from({ length: 64 }, (_, index) => index / 16 - 2);
const language = {
  terminals: { x: (x: number) => x },
  functions: {
    "+": (a: number, b: number) => a + b,
    "*": (a: number, b: number) => a * b,
    least: (a: number, b: number) => Math.min(a, b),
  },
  constants: (random: skerry.Random) => 2 * random.float() - 1,
};
const error = (output: number, x: number): number => Math.abs(output - 1 / (1 + x * x));
const missAt = (run: (x: number) => number, x: number): number => error(run(x), x);
const curve = (): skerry.Problem => skerry.defineProblem({ ...language, cases, error });
const axis = { range: [0, 2], bins: 30 } as const;

const FEATURES: Readonly<Record<string, () => skerry.Experiment>> = {
  "the default search": () => ({ problem: curve(), preset: "auto" }),
  "your own operators": () => ({
    problem: skerry.ant(),
    selection: skerry.defineSelection((contenders) => (random) => {
      const [first, second] = [random.pick(contenders), random.pick(contenders)];
      return second.fitness < first.fitness ? second : first;
    }),
    crossover: skerry.defineCrossover((left, right, { pick }) => {
      const [here, there] = [pick(left), pick(right)];
      return [here.replace(there.subtree), there.replace(here.subtree)];
    }),
  }),
  "awaited fitness": () => ({
    problem: skerry.defineProblem({ ...language, simulate: async (run) => missAt(run, 0.3) + missAt(run, 1.7) }),
  }),
  "sampled cases": () => ({
    problem: skerry.defineProblem({ ...language, cases, error, sample: { share: 0.25 } }),
    selection: skerry.lexicase(),
  }),
  "a controller": () => ({
    problem: skerry.ant(),
    model: skerry.islands(),
    controllers: [
      skerry.defineController({ react: (_, __, send) => void send({ type: "migration", options: { every: 3 } }) }),
    ],
  }),
  objectives: () => ({
    problem: skerry.defineProblem({
      ...language,
      objectives: { near: "minimize", far: "minimize" },
      simulate: (run) => ({ near: missAt(run, 0.3), far: missAt(run, 1.7) }),
    }),
    measures: [skerry.hypervolume({ reference: { near: 2, far: 2 } })],
  }),
  "MAP-Elites": () => ({
    problem: skerry.defineProblem({
      ...language,
      descriptors: ["a", "b"],
      simulate: (run) => ({ fitness: missAt(run, 0.3), a: missAt(run, 1), b: missAt(run, 1.7) }),
    }),
    model: skerry.mapElites({ descriptors: { a: axis, b: axis } }),
    measures: [skerry.coverage()],
  }),
  "several trees": () => ({
    problem: skerry.defineProblem({
      ...language,
      cases,
      trees: { a: {}, b: {} },
      error: ({ a, b }, x) => error(a + b, x),
    }),
  }),
  "defined functions": () => ({
    problem: skerry.defineProblem({ ...language, cases, definedFunctions: { adf0: { arity: 2 } }, error }),
  }),
};

export const FEATURE_NAMES: readonly string[] = Object.keys(FEATURES);

export function experimentOf(feature: string, population: number): skerry.Experiment {
  const settings = { preset: "burke", generations: 20, earlyStop: false, measures: [], seed: 1 } as const;
  return { ...settings, population, ...FEATURES[feature]() };
}

export const FIT = { generations: 20, seed: 1, threads: 1 } as const;

/** The answers are text, so that those of the three interfaces can be compared. */
export async function evolved(feature: string, population: number): Promise<string> {
  return String((await skerry.evolve({ ...experimentOf(feature, population), threads: 1 }).result).best.program);
}

export async function fitted(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return String((await skerry.fit(skerry.trainingData(await skerry.decodeTable(bytes), { target: "y" }), FIT)).formula);
}
