export { epsilonLexicase, lexicase } from "./lexicase.ts";
export { nsga2 } from "./nsga2.ts";
export { doubleTournament, lexicographicParsimony } from "./parsimony.ts";
