import type { HostSupply } from "../evaluation/pool.ts";
import type { Plan } from "../experiment/plan.ts";
import type { SerializedExperiment } from "../experiment/serialization.ts";
import type { StampedCommand } from "../steering/schedule.ts";
import type { Inspector, Placement } from "../transport/placement.ts";
import type { Progress } from "./run-state.ts";

/** Where a run keeps its checkpoint. */
export interface CheckpointStore {
  /** Generations between checkpoints. Without it they go by the clock. */
  readonly every?: number;
  open(): Promise<void>;
  save(progress: Progress): Promise<void>;
  /** Resolves when nothing is being written. */
  idle(): Promise<void>;
}

export interface RunConfig {
  readonly plan: Plan;
  /** Throws if the experiment cannot leave this process. */
  readonly serialized: () => SerializedExperiment;
  readonly placement: Placement;
  /** Where a pool could score programs: at once in place of a remote placement, or later beside one in process. */
  readonly supply?: HostSupply;
  /** Fails if the placement cannot be reached, before the run has claimed a folder or said that it starts. */
  readonly ready?: () => Promise<unknown>;
  readonly checkpoints?: CheckpointStore;
  readonly resumed?: Progress;
  readonly replay?: readonly StampedCommand[];
  readonly inspect?: Inspector;
}
