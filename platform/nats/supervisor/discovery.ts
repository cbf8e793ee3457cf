import { interval, Subscription, startWith } from "rxjs";
import { HEARTBEAT_MS } from "../heartbeat.ts";
import { MAX_HOSTS, subjects, type WorkerInfo, workerInfoSchema } from "../protocol.ts";
import type { Server } from "../server.ts";
import { incompatibility, jobLimit, type Requirements } from "../suitability.ts";

/** Nobody knows how many will answer, so discovery is over when no newcomer has for this long. */
const SETTLE_MS = 150;
const MAX_MISSED_REPLIES = 4;

/** The workers on a server, kept up to date by a discovery request at every heartbeat. */
export class Discovery {
  private readonly present = new Map<string, { readonly worker: WorkerInfo; missed: number }>();
  /** By worker. They are counted here because short runs come and go between two requests. */
  private readonly ownJobs = new Map<string, number>();
  private readonly running = new Subscription();
  private lastNewcomerAt = 0;

  constructor(server: Server) {
    const { present, running } = this;
    const client = server.id;
    running.add(
      server.notes(subjects.discoveryReply(client), workerInfoSchema).subscribe(({ note: worker }) => {
        if (!present.has(worker.id)) {
          if (present.size >= MAX_HOSTS) return;
          this.lastNewcomerAt = performance.now();
        }
        present.set(worker.id, { worker, missed: 0 });
      }),
    );
    running.add(server.online.subscribe({ next: () => present.clear(), error: () => this.close() }));
    const requests = interval(HEARTBEAT_MS).pipe(startWith(0));
    running.add(
      requests.subscribe(() => {
        for (const [id, entry] of present) if (entry.missed++ >= MAX_MISSED_REPLIES) present.delete(id);
        server.publish(subjects.discovery, { client });
      }),
    );
  }

  get settled(): boolean {
    return performance.now() - this.lastNewcomerAt > SETTLE_MS;
  }

  /** Every thread that could take a job now, as its worker, the least busy first. */
  threadsFor(requirements: Requirements): WorkerInfo[] {
    const suitable = this.workers().filter((worker) => !incompatibility(requirements, worker));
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

  workers(): WorkerInfo[] {
    return [...this.present.values()].map(({ worker }) => worker);
  }

  /** Counts a job until the function returned is called. */
  countJob({ id }: WorkerInfo): () => void {
    const add = (change: number): void => {
      const jobs = (this.ownJobs.get(id) ?? 0) + change;
      if (jobs > 0) this.ownJobs.set(id, jobs);
      else this.ownJobs.delete(id);
    };
    add(1);
    return () => add(-1);
  }

  /** Until it answers again. */
  forget({ id }: WorkerInfo): void {
    this.present.delete(id);
  }

  close(): void {
    this.running.unsubscribe();
  }
}
