import { catalogue } from "../../catalogue.ts";
import type { Problem } from "../../core/problem.ts";
import type { LogEvent, Logged } from "../../sinks/log/log-event.ts";
import { PortraitSampler } from "../../sinks/log/portrait-sampler.ts";

/** Where one log comes in. */
export interface LogInput {
  next(event: LogEvent): void;
  /** No more will come. Each run without a result is marked as cut off, and their count is returned. */
  cutOff(message: string): number;
}

/** Joins logs from several places into one, by numbering their runs afresh, and adds the portraits that they lack. */
export class LogMerger {
  private readonly show: (event: LogEvent) => void;
  private runs = 0;

  constructor(show: (event: LogEvent) => void) {
    this.show = show;
  }

  addInput(): LogInput {
    const open = new Map<number, { run: number; portraits?: PortraitSampler }>();

    const next = (event: LogEvent): void => {
      if (event.type === "start") {
        if (open.has(event.run)) next({ type: "failure", run: event.run, message: "the log ends before the run did" });
        const problem = event.details ? undefined : rebuilt(event);
        open.set(event.run, { run: this.runs++, portraits: problem && new PortraitSampler(problem, event.seed) });
      }
      const known = open.get(event.run);
      if (!known) return;
      if (event.type === "result" || event.type === "failure") open.delete(event.run);
      const renumbered = { ...event, run: known.run };
      for (const portrait of known.portraits?.before(renumbered) ?? []) this.show(portrait);
      this.show(renumbered);
    };

    return {
      next,
      cutOff(message) {
        const unfinished = [...open.keys()];
        for (const run of unfinished) next({ type: "failure", run, message });
        return unfinished.length;
      },
    };
  }
}

/** A built-in problem, if the log holds all of its options. It never holds a table. */
function rebuilt({ settings }: Logged<"start">): Problem | undefined {
  const { kind, name, ...options } = settings.problem;
  try {
    const problem = catalogue.get(String(kind))?.(options as never) as Problem | undefined;
    return problem?.name === name ? problem : undefined;
  } catch {
    return undefined;
  }
}
