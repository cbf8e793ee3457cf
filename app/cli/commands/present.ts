import type { Run } from "../../../actors/run.ts";
import { figure } from "../../../core/numbers.ts";
import { jsonLinesSink } from "../../../sinks/text-sink.ts";
import { interruption } from "../interrupt.ts";
import { writeDump } from "../output/dump.ts";
import { Progress } from "../output/progress.ts";
import { batchSummary, headline, runSummary } from "../output/summary.ts";
import type { OutputFlags } from "../usage/output.ts";
import { openWatchers, reportUnwritten, type Setting } from "./watchers.ts";

/** Starts the run with this number. */
export type Starter = (number: number, signal: AbortSignal) => Run | Promise<Run>;

/** Carries out runs one after another: results to standard output, progress to standard error. */
export async function present(
  runs: number,
  start: Starter,
  flags: OutputFlags,
  inputs?: Setting["inputs"],
): Promise<void> {
  const { stdout } = process;
  let { dump } = flags;
  const stop = interruption();
  const watchers = await openWatchers(flags, { inputs, signal: stop.signal });
  const progress = new Progress(flags.json && stdout.isTTY);
  const reporter = flags.json ? undefined : runs > 1 ? batchSummary() : runSummary();
  let run: Run;
  const json = flags.json ? jsonLinesSink({ stream: stdout, runs: [{ hold: () => run.hold() }] }) : undefined;

  function outputFailed(error: unknown): void {
    progress.clear();
    if (!stop.signal.aborted) reportUnwritten("the output", error);
    stop.abort();
  }

  function dumpFailed(error: unknown): void {
    progress.clear();
    reportUnwritten(`${dump}`, error);
    dump = undefined;
  }

  function follow(number: number): void {
    let generations = 0;
    const log = watchers.attach(run, number);
    if (json) log.subscribe((event) => json.next(event));
    run.events$.subscribe((event) => {
      if (event.type === "start") {
        generations = event.settings.generations;
        if (number === 0) progress.say(`${headline(event)}, seed ${event.seed}${runs > 1 ? " and onward" : ""}`);
      } else if (event.type === "notice") {
        progress.say(event.message);
      } else if (event.type === "generation") {
        const which = runs > 1 ? `run ${number + 1} of ${runs}, ` : "";
        const status = (): string =>
          `${which}generation ${event.generation} of ${generations}, best ${figure(event.best)}`;
        progress.update(number + (event.generation + 1) / (generations + 1), runs, status);
      }
      const text = reporter?.event(event, number);
      if (!text) return;
      if (stdout.isTTY) progress.clear();
      stdout.write(text);
    });
  }

  stdout.on("error", outputFailed);
  const printed = json?.done.catch(outputFailed);
  try {
    for (let number = 0; number < runs && !stop.signal.aborted && !watchers.stopped; number++) {
      run = await start(number, stop.signal);
      follow(number);
      const result = await run.result;
      if (dump) await writeDump(dump, result, runs > 1 ? number : undefined).catch(dumpFailed);
    }
  } catch (error) {
    if (error !== stop.signal.reason) {
      stop.abort();
      throw error;
    }
  } finally {
    progress.clear();
    if (reporter) stdout.write(reporter.close());
    json?.complete();
    await printed;
    await watchers.finish();
  }
}
