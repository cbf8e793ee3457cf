import type { Result, RunEvent } from "../../actors/events.ts";
import type { Run } from "../../actors/run.ts";
import { messageOf } from "../../core/input-error.ts";
import { figure } from "../../core/numbers.ts";
import { interruption } from "../interrupt.ts";
import { writeDump } from "../output/dump.ts";
import { Progress } from "../output/progress.ts";
import { jsonLines } from "../output/reporter.ts";
import { batchSummary, headline, runSummary } from "../output/summary.ts";
import type { OutputFlags } from "../usage/output.ts";

/** Starts the run with this number. */
export type Starter = (number: number, signal: AbortSignal) => Run | Promise<Run>;

/** Carries out runs one after another: results to standard output, progress to standard error. */
export async function present(runs: number, start: Starter, flags: OutputFlags): Promise<void> {
  const { stdout } = process;
  const stop = interruption();
  const reporter = flags.json ? jsonLines : runs > 1 ? batchSummary() : runSummary();
  const progress = new Progress(flags.json && stdout.isTTY);
  stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (error.code !== "EPIPE" && !stop.signal.aborted) {
      progress.say(`skerry: cannot write the output: ${messageOf(error)}`);
      process.exitCode = 1;
    }
    stop.abort();
  });

  function follow(run: Run, number: number): Promise<Result> {
    let generations = 0;
    let unwritten = "";
    run.events$.subscribe((event: RunEvent) => {
      if (event.type === "start") {
        generations = event.settings.generations;
        if (number === 0) progress.say(`${headline(event)}, seed ${event.seed}${runs > 1 ? " and onward" : ""}`);
      } else if (event.type === "notice") {
        progress.say(event.message);
      }
      unwritten += reporter.event(event, number);
      if (event.type === "deme" || event.type === "migration" || event.type === "best") return;
      if (unwritten) {
        if (stdout.isTTY) progress.clear();
        if (!stdout.write(unwritten) && event.type === "generation") stdout.once("drain", run.hold());
        unwritten = "";
      }
      if (event.type !== "generation") return;
      const which = runs > 1 ? `run ${number + 1} of ${runs}, ` : "";
      const status = (): string =>
        `${which}generation ${event.generation} of ${generations}, best ${figure(event.best)}`;
      progress.update(number + (event.generation + 1) / (generations + 1), runs, status);
    });
    return run.result;
  }

  try {
    for (let number = 0; number < runs && !stop.signal.aborted; number++) {
      const result = await follow(await start(number, stop.signal), number);
      if (flags.dump) await writeDump(flags.dump, result, runs > 1 ? number : undefined);
    }
  } catch (error) {
    if (error !== stop.signal.reason) throw error;
  } finally {
    progress.clear();
  }
  stdout.write(reporter.close());
}
