import type { Observable } from "rxjs";
import type { Plan } from "../experiment/plan.ts";
import type { Recipe } from "../experiment/serialization.ts";
import type { Seat } from "./partitions.ts";
import type { Transport } from "./transport.ts";

export interface Commission {
  readonly plan: Plan;
  /** What another thread or machine needs to rebuild the plan. Throws if the experiment cannot leave this process. */
  recipe(): Recipe;
  /** Aborted when the crew is no longer wanted. It means nothing once the crew has been given. */
  readonly signal: AbortSignal;
  notify(message: string): void;
}

/** A run's actors on their hosts, waiting for `begin`. No message ever passes from one crew to another. */
export interface Crew {
  readonly seats: readonly Seat[];
  /** The hosts' names, for people. */
  readonly hosts: readonly string[];
  /** The supervisor's end. */
  readonly transport: Transport;
  /** How many generations the actors may be ahead of the last one published. */
  readonly runAhead: number;
  /** Whether hosts can be lost, so that the supervisor should keep a recent snapshot. */
  readonly fallible: boolean;
  /** Says what was lost, upon which the run gets a new crew. An error fails the run. */
  readonly losses: Observable<string>;
  /** Never rejects, and may be called again. */
  dismiss(): Promise<void>;
}

/** Finds hosts for a run's actors and starts them there. */
export type Placement = (commission: Commission) => Promise<Crew>;

/** Enough generations to hide a round trip, and few enough to keep them all in memory. */
export function runAheadOf({ population }: Plan): number {
  return Math.min(Math.max(Math.round(100_000 / population), 3), 32);
}
