import { z } from "zod";
import { edgeList } from "../../core/migration/topologies.ts";
import { probability, wholeNumber } from "../../core/parts/options.ts";
import { definePart } from "../../core/parts/part.ts";
import { measureSchema } from "../../metrics/measure.ts";
import { genotypicEntropy } from "../../metrics/measures/genotypic.ts";
import { phenotypicEntropy } from "../../metrics/measures/phenotypic.ts";
import { MAX_GENERATIONS } from "../experiment/models.ts";
import type { Controller } from "./controller.ts";

const span = wholeNumber(1, MAX_GENERATIONS);

/** A deme's best since it last started, where lower is better, and when that was found. */
interface Progress {
  readonly best: number;
  readonly since: number;
}

/** Restarts a deme that has gone `generations` without a better program of its own. The run's best is kept all the same. */
export const restartOnStagnation = definePart({
  role: "controller",
  name: "restartOnStagnation",
  description: "restarts a deme that has stopped improving",
  schema: z.strictObject({ generations: span.default(20) }),
  create: ({ generations }): Controller<(Progress | null)[]> => ({
    name: "restartOnStagnation",
    start: [],
    react: (before, { generation, demes, maximize }, send) =>
      demes.map(({ deme, best: fitness }) => {
        const best = maximize ? -fitness : fitness;
        const progress = before[deme];
        if (!progress || best < progress.best) return { best, since: generation };
        if (generation - progress.since < generations) return progress;
        send({ type: "restart", deme });
        return null;
      }),
  }),
});

interface Heat {
  readonly peak: number;
  /** The last generation of its raised rate. */
  readonly until: number;
}

/** When a deme's measure falls to `share` of its peak, the deme mutates at `mutationRate` for `generations`. */
export const mutateOnCollapse = definePart({
  role: "controller",
  name: "mutateOnCollapse",
  description: "raises the mutation rate of a deme whose diversity has collapsed",
  schema: z.strictObject({
    measure: measureSchema.default(() => phenotypicEntropy()),
    share: probability.default(0.5),
    mutationRate: probability.default(0.8),
    generations: span.default(10),
  }),
  create: ({ measure, share, mutationRate, generations }): Controller<Heat[]> => ({
    name: "mutateOnCollapse",
    measures: [measure],
    start: [],
    react: (before, { generation, demes }, send) =>
      demes.map(({ deme, measures: { [measure.name]: value } }) => {
        const { peak, until } = before[deme] ?? { peak: 0, until: -1 };
        const collapsed = peak > 0 && value <= share * peak;
        if (collapsed && generation > until) send({ type: "set", deme, options: { mutationRate } });
        if (!collapsed && generation === until) send({ type: "reset", deme });
        return {
          peak: Math.max(value || 0, peak),
          until: collapsed && generation >= until ? generation + generations : until,
        };
      }),
  }),
});

/**
 * Every `generations`, gives each island its migrants from the one that is least like it, by mean size and `measures`.
 * Each figure counts as a share of its range over the islands.
 */
export const rewireToMostDifferent = definePart({
  role: "controller",
  name: "rewireToMostDifferent",
  description: "gives each island its migrants from the one that is least like it",
  schema: z.strictObject({
    measures: z.array(measureSchema).default(() => [genotypicEntropy(), phenotypicEntropy()]),
    generations: span.default(10),
  }),
  create: ({ measures, generations }): Controller => ({
    name: "rewireToMostDifferent",
    measures,
    react(_, { generation, demes }, send) {
      if ((generation + 1) % generations !== 0) return;
      const columns = [
        demes.map(({ meanSize }) => meanSize),
        ...measures.map(({ name }) => demes.map((one) => one.measures[name])),
      ];
      const ranges = columns.map((column) => Math.max(...column) - Math.min(...column));
      const apart = (a: number, b: number): number =>
        columns.reduce((sum, column, index) => sum + (Math.abs(column[a] - column[b]) / ranges[index] || 0), 0);
      const edges = demes.map(({ deme: to }): [number, number] => [
        demes.reduce(
          (farthest, { deme }) => (apart(deme, to) > apart(farthest, to) ? deme : farthest),
          (to + 1) % demes.length,
        ),
        to,
      ]);
      send({ type: "rewire", topology: edgeList({ edges }) });
    },
  }),
});
