import { catalogue } from "../../catalogue.ts";
import type { Problem } from "../../core/problem.ts";
import type { LogEvent, Logged } from "../../sinks/log/log-event.ts";
import { PortraitSampler } from "../../sinks/log/portrait-sampler.ts";

export const UNFINISHED = "the log ends before the run did";

/** Where one log comes in. */
export interface LogInput {
  next(event: LogEvent): void;
  /** Marks each run without a result as cut off, and gives their count. Such a run goes on if more of it comes. */
  cutOff(message: string): number;
  /** Adds a notice to each run without a result. */
  notify(message: string): void;
}

/** Joins logs from several places into one, by numbering their runs afresh, and adds the portraits that they lack. */
export class LogMerger {
  private readonly show: (event: LogEvent) => void;
  private runs = 0;

  constructor(show: (event: LogEvent) => void) {
    this.show = show;
  }

  /** @param name Where the log comes from, by which its runs are labelled. */
  addInput(name: string): LogInput {
    const known = new Map<number, { run: number; ended?: boolean; portraits?: PortraitSampler }>();

    const tell = (type: "failure" | "notice", message: string): number => {
      const unfinished = [...known.values()].filter(({ ended }) => !ended);
      for (const { run } of unfinished) this.show({ type, run, message });
      return unfinished.length;
    };

    const begin = (start: Logged<"start">): void => {
      const before = known.get(start.run);
      if (before && !before.ended) this.show({ type: "failure", run: before.run, message: UNFINISHED });
      const problem = start.details ? undefined : rebuilt(start);
      known.set(start.run, { run: this.runs, portraits: problem && new PortraitSampler(problem, start.seed) });
      this.show({ ...start, run: this.runs++, origin: start.origin ?? { name, run: start.run } });
    };

    return {
      next: (event) => {
        if (event.type === "start") return begin(event);
        const found = known.get(event.run);
        if (!found) return;
        const { run, portraits } = found;
        if (event.type === "result" || event.type === "failure") known.set(event.run, { run, ended: true });
        for (const portrait of portraits?.before({ ...event, run }) ?? []) this.show(portrait);
        this.show({ ...event, run });
      },
      cutOff: (message) => tell("failure", message),
      notify: (message) => void tell("notice", message),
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
