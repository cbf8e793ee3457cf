export type { Constant } from "../../core/program/constants.ts";
// Operators of your own
export type { Limits } from "../../core/program/limits.ts";
export { typeOf } from "../../core/program/typing.ts";
export { matchingPoint, Points } from "../../core/variation/points.ts";
export { fullTree, grownTree } from "../../core/variation/random-trees.ts";
export { grafter } from "../../core/variation/variation.ts";
// Problems of your own
export { defineProblem } from "./define-problem.ts";
export type { ProblemDefinition } from "./definition.ts";
export type { Language } from "./language.ts";
export type { CallContext } from "./scoring/calls.ts";
export { type TypedPrimitives, typedPrimitives } from "./typed-primitives.ts";
