// What a run costs with a selection or operator written on plain programs, beside the built-in one of its kind.
import * as skerry from "../../index.ts";

const SEEDS = [1, 2, 3];

const duel = skerry.defineSelection((contenders) => (random) => {
  const [first, second] = [random.pick(contenders), random.pick(contenders)];
  return second.fitness < first.fitness ? second : first;
});
const swap = skerry.defineCrossover((left, right, { pick }) => {
  const [here, there] = [pick(left), pick(right)];
  return [here.replace(there.subtree), there.replace(here.subtree)];
});
const swapOfOneType = skerry.defineCrossover((left, right, { pick }) => {
  const here = pick(left);
  const there = pick(right, here.accepts);
  return there && [here.replace(there.subtree), there.replace(here.subtree)];
});
const regrow = skerry.defineMutation((parent, { pick }) => {
  const point = pick(parent);
  return point.replace(point.grow(4));
});

type Settings = Partial<skerry.Experiment>;

// Half of a binary tree's nodes are functions, so this bias is close to a uniform point.
const functionBias = 0.5;
const subtree = { crossover: skerry.subtreeCrossover({ functionBias }) };
const PAIRS: Readonly<Record<string, readonly [builtIn: Settings, own: Settings]>> = {
  selection: [{ selection: skerry.tournament({ size: 2 }) }, { selection: duel }],
  crossover: [subtree, { crossover: swap }],
  "crossover, with a test": [subtree, { crossover: swapOfOneType }],
  mutation: [
    { mutation: skerry.subtreeMutation({ functionBias }), mutationRate: 1 },
    { mutation: regrow, mutationRate: 1 },
  ],
};

async function microsecondsEach(settings: Settings & Pick<skerry.Experiment, "problem">): Promise<number> {
  const start = process.cpuUsage();
  let individuals = 0;
  for (const seed of SEEDS) {
    const run = skerry.evolve({ preset: "burke", generations: 20, earlyStop: false, threads: 1, seed, ...settings });
    individuals += (await run.result).individuals;
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / individuals;
}

const rounded = (value: number): number => Number(value.toPrecision(2));
const table: Record<string, unknown> = {};
for (const problem of [skerry.ant(), skerry.parity({ bits: 5 })]) {
  for (const [name, [builtIn, own]] of Object.entries(PAIRS)) {
    for (const settings of [builtIn, own]) await microsecondsEach({ ...settings, problem });
    for (const population of [500, 5000]) {
      const usual = await microsecondsEach({ ...builtIn, problem, population });
      const plain = await microsecondsEach({ ...own, problem, population });
      table[`${problem.name} ${population} ${name}`] = {
        "built in": rounded(usual),
        own: rounded(plain),
        ratio: rounded(plain / usual),
      };
    }
  }
}
console.log("CPU microseconds for each individual of a whole run, evaluation included.");
console.table(table);
