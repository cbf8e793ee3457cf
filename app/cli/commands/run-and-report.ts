import { MAX_GENERATIONS } from "../../../actors/experiment/models.ts";
import type { Run } from "../../../actors/run.ts";
import { figure } from "../../../core/numbers.ts";
import { jsonLinesSink } from "../../../sinks/text-sink.ts";
import type { OutputFlags } from "../flags/output.ts";
import { interruption } from "../interrupt.ts";
import { checkOutputs } from "../output/check-outputs.ts";
import { DUMP, Dump } from "../output/dump.ts";
import { Progress } from "../output/progress.ts";
import { reportUnprinted, stdout } from "../output/standard-output.ts";
import { batchSummary, headline, runSummary } from "../output/summary.ts";
import { csvOutput, openWatchers } from "./watchers.ts";

/** Starts the run with this number. */
export type RunFactory = (number: number, signal: AbortSignal) => Run | Promise<Run>;

interface Origin {
  /** The files that the command reads. */
  readonly inputs: readonly (string | undefined)[];
  /** Whether the run comes from a checkpoint. */
  readonly resumed?: boolean;
}

/** Carries out runs one after another: results to standard output, progress to standard error. */
export async function runAndReport(
  runs: number,
  start: RunFactory,
  flags: OutputFlags,
  { inputs, resumed }: Origin,
): Promise<void> {
  await checkOutputs([csvOutput(flags), { flag: "--dump", path: flags.dump, kind: DUMP }], inputs, flags.force);
  const dump = flags.dump === undefined ? undefined : new Dump(flags.dump, flags.force);
  const stop = interruption();
  let refusal: Error | undefined;
  // The run must not move its checkpoint on past rows that were never written.
  const onRefusal = (error: Error): void => {
    refusal = error;
    stop.abort();
  };
  const watchers = await openWatchers(flags, { resumed, onRefusal, signal: stop.signal });
  const progress = new Progress(flags.json && stdout.isTTY);
  const reporter = flags.json ? undefined : runs > 1 ? batchSummary() : runSummary();
  let run: Run;
  const json = flags.json ? jsonLinesSink({ stream: stdout, runs: [{ hold: () => run.hold() }] }) : undefined;

  function outputFailed(error: unknown): void {
    progress.clear();
    reportUnprinted(error);
    stop.abort();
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
        const limit = generations < MAX_GENERATIONS ? ` of ${generations}` : "";
        const status = (): string => `${which}generation ${event.generation}${limit}, best ${figure(event.best)}`;
        progress.update(number + (event.generation + 1) / (generations + 1), runs, status);
      }
      const text = reporter?.event(event, number);
      if (!text || refusal) return;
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
      if (!refusal) await dump?.add(result, runs > 1 ? number : undefined);
    }
  } catch (error) {
    if (error !== stop.signal.reason) {
      stop.abort();
      throw error;
    }
    if (process.exitCode) progress.say("the run was stopped within generation 0, so it has no best");
  } finally {
    progress.clear();
    await dump?.close();
    if (reporter) stdout.write(reporter.close());
    json?.complete();
    await printed;
    await watchers.finish();
  }
  if (refusal) throw refusal;
}
