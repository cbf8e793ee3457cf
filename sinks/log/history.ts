import type { LogEvent } from "./log-event.ts";
import { RunHistory } from "./run-history.ts";
import type { Stamped } from "./thinned.ts";

const MOST_RUNS = 1000;
const MOST_BYTES = 128e6;

/** A bounded record of a log, from which each viewer reads on at its own speed. The page keeps a copy. */
export class History {
  readonly runs = new Map<number, RunHistory>();
  /** Of the latest event. */
  stamp = 0;

  add(event: LogEvent): void {
    this.stamp++;
    if (event.type === "start") {
      this.makeRoom();
      this.runs.set(event.run, new RunHistory(this.stamp, event));
    } else {
      this.runs.get(event.run)?.add(this.stamp, event);
    }
  }

  /** What is left of the events after this stamp, in their order. */
  since(stamp: number): Stamped<LogEvent>[] {
    if (stamp >= this.stamp) return [];
    return [...this.runs.values()].flatMap((run) => run.since(stamp)).sort((a, b) => a.stamp - b.stamp);
  }

  /** Forgets the oldest runs, those that have ended first. */
  private makeRoom(): void {
    const runs = [...this.runs.values()].sort((a, b) => Number(b.ended) - Number(a.ended));
    let bytes = runs.reduce((sum, run) => sum + run.bytes, 0);
    for (const run of runs) {
      if (this.runs.size < MOST_RUNS && (bytes < MOST_BYTES || !run.ended)) return;
      this.runs.delete(run.start.run);
      bytes -= run.bytes;
    }
  }
}
