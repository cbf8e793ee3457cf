// What choosing one generation's parents costs, at the usual population and at ten times that.
import { CaseCache } from "../../core/evaluation/cases.ts";
import type { Population } from "../../core/population/population.ts";
import type { Problem } from "../../core/problem.ts";
import { Forest } from "../../core/program/forest.ts";
import { Random } from "../../core/random.ts";
import { byProgram, byRow, eligiblePlaces } from "../../core/selection/groups.ts";
import type { Selection } from "../../core/selection/selection.ts";
import * as skerry from "../../index.ts";

const USUAL = 500;
const SEED = 1;
const LEAST_MS = 200;

interface Sizes {
  /** Individuals. */
  readonly n: number;
  /** Distinct programs. */
  readonly g: number;
  /** Distinct rows of errors. */
  readonly r: number;
  /** Cases. */
  readonly c: number;
}

interface Method {
  readonly selection: Selection;
  /** What the algorithm needs, in words and as a count. */
  readonly needs: string;
  work(sizes: Sizes): number;
}

// Each of n selections looks at r contenders on its first case, and at ever fewer after it.
const sifting = { needs: "n (r + c)", work: ({ n, r, c }: Sizes) => n * (r + c) };
const METHODS: Readonly<Record<string, Method>> = {
  lexicase: { selection: skerry.lexicase(), ...sifting },
  "epsilon-lexicase": { selection: skerry.epsilonLexicase(), ...sifting },
  "implicit-sharing": { selection: skerry.implicitSharing(), needs: "n c", work: ({ n, c }) => n * c },
  sharing: { selection: skerry.fitnessSharing(), needs: "g² / 2", work: ({ g }) => (g * g) / 2 },
};

/** Lexicase keeps behaviour diverse, which is the hard case for all of these. */
async function tenthGeneration(problem: Problem, size: number): Promise<Population> {
  const breeding = { preset: "burke", selection: skerry.lexicase(), earlyStop: false } as const;
  const run = skerry.evolve({ ...breeding, problem, population: size, generations: 10, seed: SEED, threads: 1 });
  const individuals = (await run.result).population();
  const forest = new Forest(problem.primitives);
  return {
    forest,
    roots: Int32Array.from(individuals, ({ program }) => program.addTo(forest)),
    fitness: Float64Array.from(individuals, ({ fitness }) => fitness),
  };
}

function cpuMsOf(work: () => void): number {
  const start = process.cpuUsage();
  for (let rounds = 1; ; rounds++) {
    work();
    const { user, system } = process.cpuUsage(start);
    if (user + system > 1000 * LEAST_MS) return (user + system) / 1000 / rounds;
  }
}

/** Rows of errors are worked out beforehand: that is evaluation, not selection. */
async function timer(problem: Problem, n: number): Promise<(method: Method) => { ms: number; work: number }> {
  const population = await tenthGeneration(problem, n);
  const { forest, roots } = population;
  const cases = new CaseCache(problem, forest, SEED);
  const rows = cases.errors(roots);
  const places = eligiblePlaces(population);
  const sizes = { n, g: byProgram(population, places).length, r: byRow(rows, places).length, c: rows[0].length };
  const random = new Random({ seed: SEED, purpose: "benchmark" });
  return ({ selection, work }) => {
    const generation = (): void => {
      const select = selection(population, { generation: 11, cases });
      for (let parent = 0; parent < n; parent++) select(random);
    };
    if (n === USUAL) cpuMsOf(generation);
    return { ms: cpuMsOf(generation), work: work(sizes) };
  };
}

const rounded = (value: number): number => Number(value.toPrecision(3));
const table: Record<string, unknown> = {};
for (const problem of [skerry.ant(), skerry.parity({ bits: 5 }), skerry.koza1()]) {
  const [atUsual, atTenfold] = [await timer(problem, USUAL), await timer(problem, 10 * USUAL)];
  for (const [name, method] of Object.entries(METHODS)) {
    const [usual, tenfold] = [atUsual(method), atTenfold(method)];
    table[`${problem.name} ${name}`] = {
      [`ms at ${USUAL}`]: rounded(usual.ms),
      [`ms at ${10 * USUAL}`]: rounded(tenfold.ms),
      growth: rounded(tenfold.ms / usual.ms),
      needs: method.needs,
      "target growth": rounded(tenfold.work / usual.work),
    };
  }
}
console.log("CPU time for one generation. n: individuals, g: distinct programs, r: distinct rows of errors, c: cases.");
console.table(table);
