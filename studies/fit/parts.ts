export { formulaSearch } from "./problem.ts";
export { stopOnceShortened } from "./search.ts";
export { insertMutation, newTermMutation, termCrossover, termMutation } from "./variation.ts";
