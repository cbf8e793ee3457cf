// Operators of your own
export type { Limits } from "../../core/limits.ts";
export { matchingPoint, Points } from "../../core/points.ts";
export { fullTree, grownTree } from "../../core/random-trees.ts";
export { typeOf } from "../../core/typing.ts";
export { grafter } from "../../core/variation.ts";
// Problems of your own
export { defineProblem } from "./define-problem.ts";
export type { ProblemDefinition } from "./definition.ts";
export type { Language } from "./language.ts";
export { type TypedPrimitives, typedPrimitives } from "./typed-primitives.ts";
