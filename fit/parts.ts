export { formulaSearch } from "./search/problem.ts";
export { stopOnceShortened } from "./search/search.ts";
export {
  insertMutation,
  knownFormulaMutation,
  newTermMutation,
  termCrossover,
  termMutation,
} from "./search/variation.ts";
