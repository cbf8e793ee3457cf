import { Subject } from "rxjs";
import { count } from "../../core/numbers.ts";
import { VERSION } from "../../core/version.ts";
import { EVENT_FORMAT, type GenerationEvent, type Result, type RunEvent } from "../events.ts";
import type { Plan } from "../experiment/plan.ts";
import { summarizeSettings } from "../experiment/settings-summary.ts";
import type { Deployment } from "../transport/placement.ts";
import type { GenerationRecord } from "./generation/merge-generations.ts";
import type { RunState } from "./run-state.ts";

/** A run's events, in their order: `start` before all others, and each standing notice once. */
export class Publisher {
  readonly events = new Subject<RunEvent>();
  private readonly plan: Plan;
  private readonly resumed?: RunState;
  private readonly failedMeasures = new Set<string>();
  /** Events that came before the start, until it is announced. */
  private early: RunEvent[] | undefined = [];
  private deployment?: Deployment;
  private pool?: readonly string[];
  private timeoutsSaid = 0;

  constructor(plan: Plan, resumed?: RunState) {
    this.plan = plan;
    this.resumed = resumed;
  }

  start(): void {
    const { plan, resumed: state, early } = this;
    if (!early) return;
    this.early = undefined;
    const resumed = state && {
      resumedAt: state.generation,
      resumedWith: {
        individuals: state.individuals,
        nodes: state.nodes,
        evaluations: state.evaluations,
        measures: state.measures,
      },
    };
    const settings = summarizeSettings(plan);
    this.emit({ type: "start", format: EVENT_FORMAT, version: VERSION, seed: plan.seed, settings, ...resumed });
    for (const event of early) this.emit(event);
  }

  placed(deployment: Deployment): void {
    const { partitions, hosts } = deployment;
    const actors = partitions.map((partition) => ({ ...partition, host: hosts[partition.host] }));
    this.deployment = deployment;
    this.emit({ type: "placement", actors, ...(this.pool && { pool: this.pool }) });
  }

  pooled(hosts: readonly string[]): void {
    this.pool = hosts;
    if (this.deployment) this.placed(this.deployment);
  }

  generation({ state, events, measureErrors }: GenerationRecord, stepper?: (event: GenerationEvent) => void): void {
    // Said at the first, and then whenever their number has doubled.
    if (state.timeouts > 0 && state.timeouts >= 2 * this.timeoutsSaid) this.notifyTimeouts(state);
    for (const [name, message] of measureErrors) {
      if (!this.failedMeasures.has(name))
        this.notify(`the measure ${name} failed in generation ${state.generation}: ${message}`);
      this.failedMeasures.add(name);
    }
    for (const event of events) {
      this.emit(event);
      if (event.type === "generation") stepper?.(event);
    }
  }

  /** A resumed run has a result however early it is aborted, and no result comes without a start. */
  finish(state: RunState, result: Result): void {
    this.start();
    if (state.timeouts > this.timeoutsSaid) this.notifyTimeouts(state);
    this.emit(result);
    this.events.complete();
  }

  notify(message: string): void {
    this.emit({ type: "notice", message });
  }

  emit(event: RunEvent): void {
    if (this.early) this.early.push(event);
    else this.events.next(Object.freeze(event));
  }

  private notifyTimeouts({ timeouts, generation }: RunState): void {
    this.timeoutsSaid = timeouts;
    this.notify(`${count(timeouts, "program")} timed out up to generation ${generation}, and counted as invalid`);
  }
}
