import { BehaviorSubject, filter, Observable, take } from "rxjs";
import type { SerializedExperiment } from "../../../actors/experiment/serialization.ts";

/** How long an experiment outlives its last job, for the sake of the run's next deployment. */
const KEPT_MS = 60_000;

interface Entry {
  readonly value: BehaviorSubject<SerializedExperiment | undefined>;
  /** Each job's way to fetch it. The first is the one at work. */
  readonly jobs: Set<() => void>;
  expiry?: NodeJS.Timeout;
}

/** The experiments of a worker's runs, so that a table travels to it once, whatever its threads and recoveries. */
export class ExperimentCache {
  private readonly entries = new Map<string, Entry>();

  /** Gives the experiment once, and keeps it until unsubscribed. `fetched` is read only if no other job is fetching it. */
  use(id: string, fetched: Observable<SerializedExperiment>): Observable<SerializedExperiment> {
    return new Observable((job) => {
      const entry = this.entries.get(id) ?? this.add(id);
      const { value, jobs } = entry;
      const fetch = (): void => job.add(fetched.pipe(take(1)).subscribe((experiment) => value.next(experiment)));
      clearTimeout(entry.expiry);
      jobs.add(fetch);
      job.add(() => {
        const [fetcher, next] = jobs;
        jobs.delete(fetch);
        if (!next) entry.expiry = setTimeout(() => this.entries.delete(id), KEPT_MS).unref();
        else if (fetcher === fetch && !value.value) next();
      });
      if (jobs.size === 1 && !value.value) fetch();
      return value.pipe(filter(Boolean), take(1)).subscribe((experiment) => job.next(experiment));
    });
  }

  /** It takes the place of those without a job, so that a study's many runs do not pile up. */
  private add(id: string): Entry {
    for (const [other, { jobs, expiry }] of this.entries) {
      if (jobs.size > 0) continue;
      clearTimeout(expiry);
      this.entries.delete(other);
    }
    const entry: Entry = { value: new BehaviorSubject<SerializedExperiment | undefined>(undefined), jobs: new Set() };
    this.entries.set(id, entry);
    return entry;
  }
}
