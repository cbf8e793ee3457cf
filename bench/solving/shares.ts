import { defineController } from "skerry";

const PATIENCE = 20;
/** A quarter of the usual rates. The other steps copy a parent, which a restarting island passes over. */
const SLOW = { crossoverRate: 0.1, mutationRate: 0.15 };

interface Progress {
  readonly best: number;
  readonly idle: number;
}

/** An island that is behind the run's best, and has stopped gaining, breeds fewer children until it gains again. */
export const sharesByProgress = defineController({
  name: "shares by progress",
  start: [] as Progress[],
  react: (before, { best: leader, demes }, send) =>
    demes.map(({ deme, best }) => {
      const last = before[deme] ?? { best: Number.POSITIVE_INFINITY, idle: 0 };
      const idle = best < last.best || best <= leader ? 0 : last.idle + 1;
      if (idle === PATIENCE) send({ type: "set", deme, options: SLOW });
      if (idle === 0 && last.idle >= PATIENCE) send({ type: "reset", deme });
      return { best: Math.min(best, last.best), idle };
    }),
});
