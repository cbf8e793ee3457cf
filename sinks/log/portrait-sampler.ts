import { messageOf } from "../../core/input-error.ts";
import { casesPortrait, type Portrait, planted } from "../../core/portrait.ts";
import type { Problem } from "../../core/problem.ts";
import { Program } from "../../core/program/program.ts";
import { checkPortrait, type LogEvent, type Logged } from "./log-event.ts";

/** Enough for every best of a usual run, unless the problem is slow to portray. */
const ALLOWANCE = { ms: 1000, msEach: 50, portraits: 300 };
const SHARE_OF_TIME = 0.05;

/** Adds portraits of a run's best programs to its log: of every one while that is cheap, and always of the last. */
export class PortraitSampler {
  private readonly problem: Problem;
  private readonly seed: number;
  private readonly startedAt = performance.now();
  private spentMs = 0;
  private made = 0;
  private pending?: Logged<"best">;
  private latest?: Logged<"best">;
  private broken = false;

  constructor(problem: Problem, seed: number) {
    this.problem = problem;
    this.seed = seed;
  }

  /** The events that go before this one. */
  before(event: LogEvent): LogEvent[] {
    if (event.type === "best") [this.pending, this.latest] = [event, event];
    // A run may shorten its best at the end, and a resumed one may have found it before its log began.
    if (event.type === "result" && String(event.best.program) !== String(this.latest?.program)) {
      this.pending = { ...event, ...event.best, type: "best" };
    }
    if (!this.pending || this.broken) return [];
    const allowedMs = ALLOWANCE.ms + ALLOWANCE.msEach * Math.min(this.made, ALLOWANCE.portraits);
    const affordable = this.spentMs < allowedMs + SHARE_OF_TIME * (performance.now() - this.startedAt);
    return event.type === "result" || (event.type === "generation" && affordable) ? this.portray(this.pending) : [];
  }

  private portray({ run, generation, program }: Logged<"best">): LogEvent[] {
    const { problem, seed } = this;
    const begunAt = performance.now();
    this.pending = undefined;
    try {
      const tree = typeof program === "string" ? Program.parse(problem.primitives, program) : program;
      const portrait = portraitOf(problem, tree, seed);
      if (!portrait) return [];
      checkPortrait(portrait);
      return [{ type: "portrait", run, generation, portrait }];
    } catch (error) {
      this.broken = true;
      return [{ type: "notice", run, message: `the best program cannot be portrayed: ${messageOf(error)}` }];
    } finally {
      // The first pays for loading and compiling, which says nothing of the next.
      if (this.made++ > 0) this.spentMs += performance.now() - begunAt;
    }
  }
}

/** The problem's own portrait of a program, or else one of its per-case errors, if it has those. */
function portraitOf(problem: Problem, program: Program, seed: number): Portrait | undefined {
  if (problem.portray) return problem.portray(program, seed);
  const { forest, roots } = planted(problem.primitives, program);
  const errors = problem.awaited ? undefined : problem.cases?.(forest, seed).errors(roots)[0];
  return errors && casesPortrait(errors);
}
