import { auditTime, map, Observable, share, tap } from "rxjs";
import type { StartEvent } from "../../actors/events.ts";
import type { Run } from "../../actors/run.ts";
import { ShieldedObservable } from "../../actors/shielded-observable.ts";
import { messageOf } from "../../core/input-error.ts";
import { numbered } from "../sink.ts";
import type { LogEvent, Logged } from "./log-event.ts";
import { hasPictures, pictures } from "./pictures.ts";
import { PortraitSampler } from "./portrait-sampler.ts";

const ACTORS_EVERY_MS = 200;

export interface LogOptions {
  /** Tells the run's events from those of other runs. @default 0 */
  readonly number?: number;
  /** Adds heat maps, fronts, archives, portraits of the best programs, and the actors' states. @default false */
  readonly details?: boolean;
}

/** A run's events as a log holds them. If the run fails, a `failure` event ends it. */
export function logOf(run: Run, { number = 0, details = false }: LogOptions = {}): Observable<LogEvent> {
  const log = new Observable<LogEvent>((subscriber) => {
    const emit = (event: LogEvent): void => subscriber.next(event);
    let portraits: PortraitSampler | undefined;
    let started = false;

    function beginDetails({ seed, settings }: StartEvent): void {
      portraits = new PortraitSampler(run.problem, seed);
      subscriber.add(actorStates(run, number).subscribe(emit));
      if (hasPictures(settings)) subscriber.add(pictures(run, number, settings).subscribe(emit));
    }

    return run.events$.subscribe({
      next(event) {
        started = true;
        const logged = numbered(event, number);
        if (details && event.type === "start") beginDetails(event);
        if (portraits) portraits.before(logged).forEach(emit);
        emit(details && logged.type === "start" ? { ...logged, details } : logged);
      },
      error(error) {
        if (started) emit({ type: "failure", run: number, message: messageOf(error) });
        subscriber.complete();
      },
      complete: () => subscriber.complete(),
    });
  });
  return new ShieldedObservable(log.pipe(share()), () => {});
}

function actorStates(run: Run, number: number): Observable<Logged<"actors">> {
  const latest: { state: string; generation: number }[] = [];
  return run.actorStates$.pipe(
    tap(({ actor, state, generation }) => {
      latest[actor] = { state, generation: Math.max(0, generation) };
    }),
    auditTime(ACTORS_EVERY_MS),
    map(() => ({
      type: "actors",
      run: number,
      actors: Array.from(latest, (actor) => actor ?? { state: "idle", generation: 0 }),
    })),
  );
}
