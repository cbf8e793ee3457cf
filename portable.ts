// What the package exports on every platform. index.ts adds what needs Node.

// Running
export type {
  BestEvent,
  CommandEvent,
  DemeEvent,
  Elite,
  Ending,
  GenerationEvent,
  Individual,
  MigrationEvent,
  NoticeEvent,
  ParetoMember,
  PlacementEvent,
  Result,
  RunEvent,
  Scored,
  StartEvent,
} from "./actors/events.ts";
export { defineExperiment, type Experiment } from "./actors/experiment/experiment.ts";
export { mapElites } from "./actors/experiment/map-elites.ts";
export { defineMigrationRule, type MigrationRule } from "./actors/experiment/migration-rules.ts";
export { cellular, type DemeOptions, defineModel, islands, type Model, panmictic } from "./actors/experiment/models.ts";
export { DemeError } from "./actors/failure.ts";
export type { Run } from "./actors/run.ts";
export type { Command } from "./actors/steering/commands.ts";
export { type Controller, type ControllerEvent, defineController } from "./actors/steering/controller.ts";
export type { CommandOutcome } from "./actors/steering/schedule.ts";
export type { ActorState, DemeView } from "./actors/supervisor/views.ts";
export type { Descriptors } from "./core/archive/descriptors.ts";
export type { Cases } from "./core/evaluation/cases.ts";
export { score } from "./core/evaluation/scorer.ts";
export type { Subtrees } from "./core/evaluation/subtrees.ts";
export { InputError } from "./core/input-error.ts";
export { portableMath } from "./core/math.ts";
// Parts of your own
export type { Topology } from "./core/migration/topology.ts";
export type { PartDefinition, PartFactory, Role } from "./core/parts/part.ts";
export { defineUserPart as definePart } from "./core/parts/user-part.ts";
export {
  type Breeder,
  type BreederState,
  type BreedingContext,
  type Offspring,
  OffspringBuffer,
} from "./core/population/breeding.ts";
export { columnOf, type InheritedColumn } from "./core/population/columns.ts";
export { joined, type Population, subset } from "./core/population/population.ts";
export type { Replacement } from "./core/population/replacement.ts";
export type { Portrait } from "./core/portrait.ts";
export type { Problem } from "./core/problem.ts";
export type { Distance } from "./core/program/distances.ts";
export type { Forest, Node } from "./core/program/forest.ts";
export { type Primitive, PrimitiveSet } from "./core/program/primitives.ts";
// Programs and tables
export { Program } from "./core/program/program.ts";
export { indented } from "./core/program/text/indent.ts";
export { Random } from "./core/random.ts";
export { shrink } from "./core/search/shrink.ts";
export { type Contender, defineSelection } from "./core/selection/define-selection.ts";
export type { Contest, Selection, SelectionContext, Selector } from "./core/selection/selection.ts";
export { Cursor } from "./core/variation/cursor.ts";
export { defineCrossover, defineMutation } from "./core/variation/define-operator.ts";
export type { Point, TreeTools } from "./core/variation/tree-tools.ts";
export type { Crossover, Mutation } from "./core/variation/variation.ts";
export * from "./fit/index.ts";
export { type Census, defineMeasure, type Measure } from "./metrics/measure.ts";
export { gridMeasures, paperMeasures } from "./metrics/measures/paper-measures.ts";
export { commonestSubtrees, type SubtreeFrequency } from "./metrics/measures/survey/commonest-subtrees.ts";
export { surveyMeasures } from "./metrics/measures/survey/survey-measures.ts";
export {
  deviation,
  distinct,
  entropy,
  mean,
  mergeTallies,
  type Tally,
  tally,
  tallyBy,
} from "./metrics/measures/tally.ts";
export * from "./metrics/observers/index.ts";
export type { StopRule } from "./metrics/observers/stop-rule.ts";
export { type Estimate, proportion, rankCorrelation } from "./metrics/statistics/estimates.ts";
export { mannWhitney, type RankTest } from "./metrics/statistics/rank-test.ts";
export { type Summary, summarize } from "./metrics/statistics/summary.ts";
export * from "./parts.ts";
export { type EvolveOptions, evolve, type RunOptions } from "./platform/evolve.ts";
export * from "./problems/custom/index.ts";
export { toFunction } from "./problems/export/to-function.ts";
export { toSource } from "./problems/export/to-source.ts";
export { defineRegressionFunction } from "./problems/regression/functions/own.ts";
export { decodeTable } from "./problems/table/decode-table.ts";
export { parseTable } from "./problems/table/parse-table.ts";
export { testData, trainingData } from "./problems/table/training-data.ts";
export { type LogOptions, logOf } from "./sinks/log/log.ts";
