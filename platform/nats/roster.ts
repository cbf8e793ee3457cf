import { interval, Subscription, startWith } from "rxjs";
import { PULSE_MS } from "./pulse.ts";
import type { Server } from "./server.ts";
import { jobLimit, type Need, objectionTo } from "./suitability.ts";
import { MAX_HOSTS, newId, type Presence, presenceSchema, subjects } from "./wire.ts";

/** Nobody knows how many will answer a roll call, so it is over when no newcomer has for this long. */
const SETTLE_MS = 150;
const MAX_MISSED_CALLS = 4;

/** The workers on a server, kept up to date by a roll call at every pulse. */
export class Roster {
  /** Tells this client's jobs from the others'. */
  readonly client = newId();
  private readonly present = new Map<string, { readonly worker: Presence; missed: number }>();
  /** By worker. They are counted here because short runs come and go between two roll calls. */
  private readonly ownJobs = new Map<string, number>();
  private readonly running = new Subscription();
  private lastNewcomerAt = 0;

  constructor(server: Server) {
    const { client, present, running } = this;
    running.add(
      server.notes(subjects.roster(client), presenceSchema).subscribe(({ note: worker }) => {
        if (!present.has(worker.id)) {
          if (present.size >= MAX_HOSTS) return;
          this.lastNewcomerAt = performance.now();
        }
        present.set(worker.id, { worker, missed: 0 });
      }),
    );
    running.add(server.online.subscribe({ next: () => present.clear(), error: () => this.close() }));
    const calls = interval(PULSE_MS).pipe(startWith(0));
    running.add(
      calls.subscribe(() => {
        for (const [id, entry] of present) if (entry.missed++ >= MAX_MISSED_CALLS) present.delete(id);
        server.tell(subjects.rollCall, { client });
      }),
    );
  }

  get settled(): boolean {
    return performance.now() - this.lastNewcomerAt > SETTLE_MS;
  }

  /** Every thread that could take a job now, as its worker, the least busy first. */
  threadsFor(need: Need): Presence[] {
    const suitable = this.workers().filter((worker) => !objectionTo(need, worker));
    const onMachine = new Map<string | undefined, number>();
    for (const { machine } of suitable) onMachine.set(machine, (onMachine.get(machine) ?? 0) + 1);
    const offers = suitable.flatMap((worker) => {
      const sharers = worker.machine === undefined ? 1 : (onMachine.get(worker.machine) ?? 1);
      const threads = Math.max(Math.floor(worker.threads / sharers), 1);
      const jobs = worker.jobs + (this.ownJobs.get(worker.id) ?? 0);
      const length = Math.min(threads, jobLimit(worker.threads) - jobs);
      return Array.from({ length }, (_, taken) => ({ worker, load: (jobs + taken) / threads }));
    });
    return offers.sort((a, b) => a.load - b.load).map(({ worker }) => worker);
  }

  workers(): Presence[] {
    return [...this.present.values()].map(({ worker }) => worker);
  }

  /** Counts a job until the function returned is called. */
  book({ id }: Presence): () => void {
    const add = (change: number): void => {
      const jobs = (this.ownJobs.get(id) ?? 0) + change;
      if (jobs > 0) this.ownJobs.set(id, jobs);
      else this.ownJobs.delete(id);
    };
    add(1);
    return () => add(-1);
  }

  /** Until it answers a roll call again. */
  strikeOff({ id }: Presence): void {
    this.present.delete(id);
  }

  close(): void {
    this.running.unsubscribe();
  }
}
