import { type RunOptions, resumeWith } from "./actors/evolve.ts";
import type { Run } from "./actors/run.ts";
import { catalogue } from "./catalogue.ts";

// Running
export type {
  BestEvent,
  DemeEvent,
  Ending,
  GenerationEvent,
  Individual,
  MigrationEvent,
  NoticeEvent,
  PlacementEvent,
  Result,
  RunEvent,
  Scored,
  StartEvent,
} from "./actors/events.ts";
export { type EvolveOptions, evolve, type RunOptions } from "./actors/evolve.ts";
export { defineExperiment, type Experiment } from "./actors/experiment.ts";
export { loadExperiment } from "./actors/experiment-module.ts";
export { DemeError } from "./actors/failure.ts";
// Parts of your own
export type { Emigration, Immigration } from "./actors/migration/policies.ts";
export { defineMigrationRule, type MigrationRule } from "./actors/migration/rules.ts";
export type { Topology } from "./actors/migration/topology.ts";
export { cellular, type DemeOptions, islands, type Model, panmictic } from "./actors/models.ts";
export * from "./actors/nats/index.ts";
export type { Run } from "./actors/run.ts";
export type { ActorState, DemeView } from "./actors/supervisor/views.ts";
export * from "./app/sinks/index.ts";
export type { Cases } from "./core/cases.ts";
export { Cursor } from "./core/cursor.ts";
export type { Distance } from "./core/distances.ts";
export type { Forest, Node } from "./core/forest.ts";
export { InputError } from "./core/input-error.ts";
export type { Population } from "./core/population.ts";
export type { Portrait } from "./core/portrait.ts";
export { type Primitive, PrimitiveSet } from "./core/primitives.ts";
export type { Problem } from "./core/problem.ts";
// Programs and tables
export { Program } from "./core/program.ts";
export { Random } from "./core/random.ts";
export type { Replacement } from "./core/replacement.ts";
export { score } from "./core/scorer.ts";
export type { Contest, Selection, SelectionContext, Selector } from "./core/selection.ts";
export type { Crossover, Mutation } from "./core/variation.ts";
export { type Census, defineMeasure, type Measure } from "./metrics/measure.ts";
export { gridMeasures, paperMeasures } from "./metrics/paper-measures.ts";
export type { StopRule } from "./metrics/stop-rule.ts";
export * from "./metrics/streams/index.ts";
export { commonestSubtrees, type SubtreeFrequency } from "./metrics/survey/commonest-subtrees.ts";
export { surveyMeasures } from "./metrics/survey/survey-measures.ts";
export { deviation, distinct, entropy, mean, mergeTallies, type Tally, tally, tallyBy } from "./metrics/tally.ts";
export * from "./parts.ts";
export * from "./problems/custom/index.ts";
export { parseTable, readTable } from "./problems/table/read-table.ts";
export { trainingData } from "./problems/table/training-data.ts";
export * from "./studies/fit/index.ts";
export * from "./studies/index.ts";

/** Continues the run whose checkpoint is in the folder, on any placement, and goes on saving there. */
export function resume(folder: string, options?: RunOptions): Promise<Run> {
  return resumeWith(catalogue, folder, options);
}
