import { nextTurn } from "#platform/scheduler";

/** How long tasks may keep the event loop from its timers, signals and sockets. */
const BUDGET_MS = 12;

/** Runs tasks in order, never inside the caller, and lets the event loop turn whenever a time budget is spent. */
export class TaskQueue {
  private tasks: (() => void)[] = [];
  private readonly urgent: (() => void)[] = [];
  private draining = false;
  private closed = false;
  /** Kept across drains, since a chain of resolved promises would otherwise starve the event loop. */
  private deadline = 0;

  push(task: () => void): void {
    this.tasks.push(task);
    this.wake();
  }

  /** Runs before any task that was pushed in the ordinary way. */
  pushFront(task: () => void): void {
    this.urgent.push(task);
    this.wake();
  }

  close(): void {
    this.closed = true;
  }

  private wake(): void {
    if (this.draining) return;
    this.draining = true;
    queueMicrotask(() => this.drain());
  }

  private drain(): void {
    let done = 0;
    const pending = (): boolean => !this.closed && (this.urgent.length > 0 || done < this.tasks.length);
    while (pending() && performance.now() < this.deadline) (this.urgent.shift() ?? this.tasks[done++])();
    this.draining = pending();
    this.tasks = this.draining ? this.tasks.slice(done) : [];
    if (!this.draining) return;
    nextTurn(() => {
      this.deadline = performance.now() + BUDGET_MS;
      this.drain();
    });
  }
}
