// Prints the seconds that five runs of a cheap problem take. Its arguments are the URL of a build's entry, and a style.
const [entry, style] = process.argv.slice(2);
const { defineProblem, evolve, panmictic } = await import(entry);

const cases = Array.from({ length: 100 }, (_, index) => ({ x: index / 50 - 1 }));
const error = (output, { x }) => Math.abs(output - Math.sin(3 * x));
const simulation = { cases: cases.slice(0, 10), simulate: (run, example) => error(run(example), example) };
const styles = {
  error: { cases, error },
  simulate: simulation,
  lazy: { ...simulation, lazy: { if: (_, test, yes, no) => (test() > 0 ? yes() : no()) } },
};
const problem = defineProblem({
  terminals: { x: ({ x }) => x },
  functions: { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b },
  ...styles[style],
});

const settings = { preset: "folino", model: panmictic(), population: 500, generations: 40, earlyStop: false };
let total = 0;
for (let seed = 1; seed <= 6; seed++) {
  const { seconds } = await evolve({ problem, ...settings, seed, threads: 1, measures: [] }).result;
  if (seed > 1) total += seconds;
}
console.log(total);
