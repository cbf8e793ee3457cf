// The default search on three classic problems, against stated figures for ECJ. bench/solving/main.ts has more.
import { ant, multiplexer, parity } from "skerry";
import { report, trials } from "../solving/trials.ts";

for (const [problem, ecj, target] of [
  [ant(), "3.5 s", "0.3 s and 20 nodes"],
  [multiplexer({ addressBits: 3 }), "1.5 s", "0.15 s and 40 nodes"],
  [parity({ bits: 5 }), "about 30 s", "0.3 s and 100 nodes"],
] as const) {
  report(problem.name, await trials({ problem }, 40, Number.POSITIVE_INFINITY));
  console.log(`${"".padEnd(24)} ECJ takes ${ecj} for each solution, and the target is ${target}`);
}
