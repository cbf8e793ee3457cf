export { constantMutation } from "./constant-mutation.ts";
export { mixedCrossover, mixedMutation } from "./mixes.ts";
export { onePointCrossover } from "./one-point-crossover.ts";
export { pointMutation } from "./point-mutation.ts";
export { hoistMutation, shrinkMutation } from "./pruning-mutations.ts";
export { sizeFairCrossover } from "./size-fair-crossover.ts";
