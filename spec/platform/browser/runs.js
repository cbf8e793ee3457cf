// Runs in Node, on a page and in a Web Worker.
import * as skerry from "skerry";

const { ant, cellular, evolve, fit, gridMeasures, islands, paperMeasures, parity, parseTable, portableMath } = skerry;

/** As text, since that crosses from a page unchanged. JSON keeps every digit. */
export async function runAll(threads) {
  const experiments = [
    { problem: skerry.quartic(), model: islands({ count: 2, migration: { every: 2 } }), measures: paperMeasures() },
    { problem: ant(), model: islands({ count: 2, migration: { every: 2 } }), measures: skerry.surveyMeasures() },
    {
      problem: parity({ bits: 5 }),
      model: cellular({ replacement: skerry.probabilistic() }),
      measures: gridMeasures(),
    },
  ];
  const results = [];
  const hosts = new Set();
  for (const experiment of experiments) {
    const run = evolve({ preset: "folino", ...experiment, population: 64, generations: 4, seed: 1, threads });
    run.generations$.subscribe(({ measures }) => results.push(measures));
    run.events$.subscribe(({ type, actors }) => type === "placement" && hosts.add(actors.at(-1).host));
    const { best } = await run.result;
    results.push(best.fitness, String(best.program));
  }

  const rows = Array.from({ length: 30 }, (_, x) => `${x},${portableMath.pow(x, 0.7) + portableMath.sin(x)}`);
  const data = skerry.trainingData(parseTable(`x,y\n${rows.join("\n")}`), { target: "y" });
  const { formula, training } = await fit(data, { seed: 1, generations: 1, threads });
  return { bits: JSON.stringify([results, formula, training]), hosts: [...hosts] };
}

export function ownProblem() {
  return skerry.defineProblem({
    functions: { add: (a, b) => a + b, tanh: portableMath.tanh },
    terminals: { x: ({ x }) => x },
    cases: [{ x: 1 }, { x: 2 }],
    error: (output, { x }) => Math.abs(output - x * x),
  });
}
