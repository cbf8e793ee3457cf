export { onePointCrossover } from "./crossovers/one-point.ts";
export { sizeFairCrossover } from "./crossovers/size-fair.ts";
export { subtreeCrossover } from "./crossovers/subtree.ts";
export { mixedCrossover, mixedMutation } from "./mixes.ts";
export { constantMutation } from "./mutations/constant.ts";
export { pointMutation } from "./mutations/point.ts";
export { hoistMutation, shrinkMutation } from "./mutations/pruning.ts";
export { subtreeMutation } from "./mutations/subtree.ts";
export { wrapMutation } from "./mutations/wrap.ts";
