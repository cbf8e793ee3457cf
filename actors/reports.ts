// How a host's figures travel: numbers in one array, so that a message costs little more for many actors than for one.
import type { Measure } from "../metrics/measure.ts";
import { Reading } from "../metrics/observers/measure-set.ts";
import type { Plan } from "./experiment/plan.ts";
import type { MessageOf, PackedReadings } from "./protocol.ts";

type Report = MessageOf<"report">;
type PackedReports = Pick<MessageOf<"reports">, "generation" | "figures" | "news">;

const FIGURES = 5;
const NO_NEWS = { entrants: [], arrivals: [] };

/** One generation's reports from all the actors of a host, in their order. */
export function packReports(reports: readonly Report[]): PackedReports {
  const figures = new Float64Array(FIGURES * reports.length);
  const news: PackedReports["news"][number][] = [];
  for (const [place, report] of reports.entries()) {
    const { actor, best, size, nodes, evaluations, timeouts, record, entrants, arrivals } = report;
    figures.set([best, size, nodes, evaluations, timeouts], FIGURES * place);
    if (record || entrants.length > 0 || arrivals.length > 0) news.push({ actor, record, entrants, arrivals });
  }
  return { generation: reports[0].generation, figures, news };
}

export function unpackReports({ generation, figures, news }: PackedReports, actors: readonly number[]): Report[] {
  const newsOf = new Map(news.map((item) => [item.actor, item]));
  return actors.map((actor, place) => {
    const at = FIGURES * place;
    const { record, entrants, arrivals }: Omit<PackedReports["news"][number], "actor"> = newsOf.get(actor) ?? NO_NEWS;
    return {
      type: "report",
      actor,
      generation,
      best: figures[at],
      size: figures[at + 1],
      nodes: figures[at + 2],
      evaluations: figures[at + 3],
      timeouts: figures[at + 4],
      record,
      entrants,
      arrivals,
    };
  });
}

/** In the same order on every host. The measure set's is not, since an object that is named twice arrives as two. */
export function measuresInOrder({ measures, controllers }: Plan): Measure[] {
  return [...measures, ...controllers.flatMap((controller) => controller.measures ?? [])];
}

export function packReadings(measures: readonly Measure[], readings: readonly Reading[]): PackedReadings {
  const values = new Float64Array(measures.length * readings.length);
  const errors: PackedReadings["errors"][number][] = [];
  let at = 0;
  for (const reading of readings) {
    for (const measure of measures) {
      const error = reading.errors.get(measure);
      if (error !== undefined) errors.push({ at, error });
      values[at++] = Number(reading.values.get(measure) ?? Number.NaN);
    }
  }
  return { values, errors };
}

export function unpackReadings(measures: readonly Measure[], { values, errors }: PackedReadings): Reading[] {
  const readings: Reading[] = [];
  for (let at = 0; at < values.length; ) {
    const reading = new Reading();
    for (const measure of measures) reading.values.set(measure, values[at++]);
    readings.push(reading);
  }
  for (const { at, error } of errors)
    readings[Math.floor(at / measures.length)]?.errors.set(measures[at % measures.length], error);
  return readings;
}
