import type { Observable } from "rxjs";
import type { InspectionEvent } from "xstate";
import type { EvaluationService } from "../evaluation/service.ts";
import type { Plan } from "../experiment/plan.ts";
import type { SerializedExperiment } from "../experiment/serialization.ts";
import type { Partition } from "./partitions.ts";
import type { Transport } from "./transport.ts";

/** Hears the xstate inspection events of the machines in this process. */
export type Inspector = (event: InspectionEvent) => void;

export interface PlacementRequest {
  readonly plan: Plan;
  /** What another thread or machine needs to rebuild the plan. Throws if the experiment cannot leave this process. */
  serialized(): SerializedExperiment;
  /** Aborted when the deployment is no longer wanted. It means nothing once the deployment has been given. */
  readonly signal: AbortSignal;
  notify(message: string): void;
  readonly inspect?: Inspector;
  /** For actors in this process. */
  readonly service?: EvaluationService;
}

/** A run's actors on their hosts, waiting for `begin`. No message ever passes from one deployment to another. */
export interface Deployment {
  readonly partitions: readonly Partition[];
  /** The hosts' names, for people. */
  readonly hosts: readonly string[];
  /** Whether the actors have the supervisor's own copy of the problem. */
  readonly local?: boolean;
  /** The supervisor's end. */
  readonly transport: Transport;
  /** How many generations the actors may be ahead of the last one published. */
  readonly runAhead: number;
  /** Whether hosts can be lost, so that the supervisor should keep a recent snapshot. */
  readonly fallible: boolean;
  /** Says what was lost, upon which the run gets a new deployment. An error fails the run. */
  readonly losses: Observable<string>;
  /** Never rejects, and may be called again. */
  dismiss(): Promise<void>;
}

/** Finds hosts for a run's actors and starts them there. */
export type Placement = (request: PlacementRequest) => Promise<Deployment>;

/** Enough generations to hide a round trip, and few enough to keep them all in memory. */
export function runAheadOf({ population }: Plan): number {
  return Math.min(Math.max(Math.round(100_000 / population), 3), 32);
}
