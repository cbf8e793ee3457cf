// Which way of promoting diversity pays? Run the study with:
//   skerry study examples/compare-methods.ts --out methods
import {
  ant,
  caseWeighting,
  checkLower,
  crowding,
  defineStudy,
  doubleTournament,
  editDistance1,
  fitnessSharing,
  focus,
  implicitSharing,
  incestPrevention,
  lexicase,
  lexicographicParsimony,
  negativeCorrelation,
  nsga2,
  parity,
  phenotypicEntropy,
  pygmies,
  rootAncestors,
  rootQuartic,
  tournament,
} from "skerry";

const size = 7;
const methods = {
  tournament: tournament({ size }),
  lexicase: lexicase(),
  "double-tournament": doubleTournament({ size }),
  "lexicographic-parsimony": lexicographicParsimony({ size }),
  nsga2: nsga2(),
  sharing: fitnessSharing({ size }),
  "implicit-sharing": implicitSharing({ size }),
  "negative-correlation": negativeCorrelation({ size }),
  "root-quartic": rootQuartic({ size }),
  "case-weighting": caseWeighting({ size }),
  pygmies: pygmies(),
  focus: focus(),
  "incest-prevention": incestPrevention({ size }),
  crowding: crowding(),
};
const rivals = Object.keys(methods).slice(1);

export default defineStudy({
  title: "Selection methods on the ant and even-5-parity",
  settings: {
    preset: "burke",
    generations: Number(process.env.GENERATIONS ?? 50),
    measures: [phenotypicEntropy(), editDistance1(), rootAncestors()],
  },
  vary: { problem: [ant(), parity({ bits: 5 })], selection: methods },
  runs: 20,
  async review(findings) {
    const bests = (problem: string, selection: string): Promise<number[]> =>
      findings.sample({ problem, selection }, (run) => run.at("bestOfRun"));
    const claims = [];
    for (const rival of rivals) {
      const checks = [];
      for (const problem of findings.problems) {
        checks.push(checkLower(problem, await bests(problem, rival), await bests(problem, "tournament")));
      }
      claims.push({ statement: `${rival} finds fitter programs than a plain tournament.`, checks });
    }
    return { claims };
  },
});
