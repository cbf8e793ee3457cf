import type { ActorState } from "../actors/supervisor/views.ts";
import type { LogEvent, Logged } from "./log/log-event.ts";
import { Sink } from "./sink.ts";

/** Runs that have ended stay long enough to be scraped, and no longer, so that series do not pile up. */
const MOST_ENDED_RUNS = 20;

interface Latest {
  readonly start: Logged<"start">;
  readonly demes: Logged<"deme">[];
  generation?: Logged<"generation">;
  bestSoFar?: number | null;
  actors?: Logged<"actors">["actors"];
  migrants: number;
  ended: boolean;
}

type Sample = readonly [value: number | null | undefined, labels?: Record<string, string | number>];

const STATES = Object.keys({
  idle: 0,
  seeding: 0,
  restoring: 0,
  evaluating: 0,
  exchanging: 0,
  breeding: 0,
  waiting: 0,
  paused: 0,
  done: 0,
  failed: 0,
} satisfies Record<ActorState["state"], 0>);

const measuresOf = (measures: Logged<"deme">["measures"] = {}, labels = {}): Sample[] =>
  Object.entries(measures).map(([measure, value]) => [value, { ...labels, measure }]);

const METRICS: Record<string, readonly [help: string, samples: (run: Latest) => Sample[]]> = {
  run_info: [
    "Always 1, with what is being run as labels.",
    ({ start: { seed, settings } }) => [[1, { problem: settings.problem.name, model: settings.model.kind, seed }]],
  ],
  running: ["1 until the run ends.", ({ ended }) => [[Number(!ended)]]],
  generation: ["The latest generation.", ({ generation }) => [[generation?.generation]]],
  best_fitness: ["The best fitness in the latest generation.", ({ generation }) => [[generation?.best]]],
  best_fitness_so_far: ["The best fitness of the run.", ({ bestSoFar }) => [[bestSoFar]]],
  mean_size: ["The mean number of nodes in a program.", ({ generation }) => [[generation?.meanSize]]],
  measure: ["A diversity measure of the whole population.", ({ generation }) => measuresOf(generation?.measures)],
  deme_best_fitness: ["The best fitness in a deme.", ({ demes }) => demes.map(({ deme, best }) => [best, { deme }])],
  deme_mean_size: [
    "The mean number of nodes in a deme's programs.",
    ({ demes }) => demes.map(({ deme, meanSize }) => [meanSize, { deme }]),
  ],
  deme_measure: [
    "A diversity measure of one deme.",
    ({ demes }) => demes.flatMap(({ deme, measures }) => measuresOf(measures, { deme })),
  ],
  actors: [
    "Actors in each state of their lifecycle.",
    // Every state has a sample, since a graph goes on showing the last count of one that has none.
    ({ actors = [], ended }) =>
      STATES.map((state) => [ended ? 0 : actors.filter((actor) => actor.state === state).length, { state }]),
  ],
  evaluations_total: ["Programs made so far.", ({ generation }) => [[generation?.evaluations]]],
  migrants_total: ["Migrants that have arrived.", ({ migrants }) => [[migrants]]],
};

const LABELS = ["run", "problem", "model", "seed", "deme", "measure", "state"];

/** Keeps each run's latest figures. All the work is done when they are scraped. */
export class PrometheusSink extends Sink {
  readonly contentType = "text/plain; version=0.0.4; charset=utf-8";
  private readonly runs = new Map<number, Latest>();

  /** The body of a response to /metrics. A figure that is invalid or undefined is left out. */
  async metrics(): Promise<string> {
    const { Counter, Gauge, Registry } = await import("prom-client");
    const registry = new Registry();
    for (const [name, [help, samplesOf]] of Object.entries(METRICS)) {
      const options = { name: `skerry_${name}`, help, labelNames: LABELS, registers: [registry] };
      const metric = name.endsWith("_total") ? new Counter(options) : new Gauge(options);
      for (const [run, latest] of this.runs) {
        // A damaged log may lack some of the demes.
        for (const [value, labels] of samplesOf({ ...latest, demes: latest.demes.filter(Boolean) })) {
          if (Number.isFinite(value)) metric.inc({ run, ...labels }, Number(value));
        }
      }
    }
    return registry.metrics();
  }

  protected write(event: LogEvent): void {
    if (event.type === "start") {
      const ended = [...this.runs].filter(([, run]) => run.ended);
      for (const [number] of ended.slice(0, -MOST_ENDED_RUNS)) this.runs.delete(number);
      this.runs.set(event.run, { start: event, demes: [], migrants: 0, ended: false });
    }
    const run = this.runs.get(event.run);
    if (!run) return;
    if (event.type === "deme") run.demes[event.deme] = event;
    // A run that was given up for lost may be heard of again.
    else if (event.type === "generation") Object.assign(run, { generation: event, ended: false });
    else if (event.type === "best") run.bestSoFar = event.fitness;
    else if (event.type === "migration") run.migrants += event.count;
    else if (event.type === "actors") run.actors = event.actors;
    else if (event.type === "failure") run.ended = true;
    else if (event.type === "result") Object.assign(run, { ended: true, bestSoFar: event.best.fitness });
  }

  protected async close(): Promise<void> {}
}

export function prometheusSink(): PrometheusSink {
  return new PrometheusSink();
}
