// What richer programs cost in a run, and what it costs to use a winner.
import * as skerry from "../../index.ts";

async function cpuMicroseconds(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return user + system;
}

const rounded = (value: number): number => Number(value.toPrecision(2));

const cases = Array.from({ length: 20 }, (_, index) => index / 10 - 1);
const plain = {
  cases,
  terminals: { x: (x: number) => x },
  functions: { "+": (a: number, b: number) => a + b, "*": (a: number, b: number) => a * b, negated: (a: number) => -a },
  constants: (random: skerry.Random) => random.float(),
};
const error = (output: number, x: number): number => Math.abs(output - Math.abs(x));

const PROBLEMS = {
  "one tree": skerry.defineProblem({ ...plain, error }),
  "text constants": skerry.defineProblem({
    primitives: skerry
      .typedPrimitives<{ number: number; text: string }, number>()
      .terminal("x", "number", plain.terminals.x)
      .constants("text", (random) => random.float().toFixed(4))
      .function("read", ["text"], "number", Number)
      .function("+", ["number", "number"], "number", plain.functions["+"])
      .function("*", ["number", "number"], "number", plain.functions["*"])
      .returning("number"),
    cases,
    error,
  }),
  "two trees": skerry.defineProblem({ ...plain, trees: { a: {}, b: {} }, error: ({ a, b }, x) => error(a + b, x) }),
  "a defined function": skerry.defineProblem({ ...plain, definedFunctions: { adf0: { arity: 2 } }, error }),
  "the same under simulate": skerry.defineProblem({
    ...plain,
    definedFunctions: { adf0: { arity: 2 } },
    simulate: (run, x) => error(run(x), x),
  }),
};

const inRuns: Record<string, Record<string, number>> = {};
for (const [name, problem] of Object.entries(PROBLEMS)) {
  inRuns[name] = {};
  const run = (population: number): Promise<skerry.Result> =>
    skerry.evolve({ problem, preset: "burke", population, generations: 10, earlyStop: false, threads: 1, seed: 1 })
      .result;
  await run(500);
  for (const population of [500, 5000])
    inRuns[name][`population ${population}`] = rounded(
      (await cpuMicroseconds(() => run(population))) / (11 * population),
    );
}
console.log("CPU microseconds for each individual of a whole run.");
console.table(inRuns);

const fullTree = (depth: number): string => (depth > 1 ? `(+ ${fullTree(depth - 1)} ${fullTree(depth - 1)})` : "x");
const winners: Record<string, unknown> = {};
const problem = PROBLEMS["one tree"];
await skerry.toSource(problem, "x");
for (const depth of [5, 12]) {
  const program = skerry.Program.parse(problem.primitives, fullTree(depth));
  let source = "";
  const writing = await cpuMicroseconds(async () => {
    source = await skerry.toSource(problem, program);
  });
  const exported = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const calls = Math.ceil(2e7 / program.size);
  const perNode = async (run: (x: number) => unknown): Promise<number> => {
    const time = await cpuMicroseconds(() => {
      for (let call = 0; call < calls; call++) run(call);
    });
    return rounded((1000 * time) / calls / program.size);
  };
  winners[`${program.size} nodes`] = {
    "toSource, ms": rounded(writing / 1000),
    "function, ns a node": await perNode(skerry.toFunction(problem, program)),
    "source, ns a node": await perNode(exported.program),
  };
}
console.table(winners);
