// skerry/testing: arbitraries, and the laws that each kind of part must obey. It needs no particular test runner.

export { SUPERVISOR, type Subject, type Transport } from "../../actors/transport/transport.ts";
export { checkController } from "./laws/controller.ts";
export { checkDistance } from "./laws/distance.ts";
export { checkEvaluation } from "./laws/evaluation.ts";
export { checkMeasure } from "./laws/measure.ts";
export { checkProblem } from "./laws/problem.ts";
export { checkSelection } from "./laws/selection.ts";
export { checkTopology } from "./laws/topology.ts";
export { checkTransport, type Network } from "./laws/transport.ts";
export { checkCrossover, checkMutation } from "./laws/variation.ts";
export { crossed, mutated } from "./offspring.ts";
export { populations } from "./populations.ts";
export { primitiveSets } from "./primitive-sets.ts";
export { programs } from "./programs.ts";
export { topologies } from "./topologies.ts";
export { LawError, type LawOptions, seeds } from "./verdict.ts";
