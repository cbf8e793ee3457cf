import { once } from "node:events";
import type { Observable } from "rxjs";
import type { Run } from "../../../actors/run.ts";
import type { InputError } from "../../../core/input-error.ts";
import { ForeignFileError } from "../../../platform/node/files/output-file.ts";
import { csvSink, GENERATIONS_CSV } from "../../../sinks/csv.ts";
import { logOf } from "../../../sinks/log/log.ts";
import type { LogEvent } from "../../../sinks/log/log-event.ts";
import { natsSink } from "../../../sinks/nats.ts";
import type { Sink } from "../../../sinks/sink.ts";
import { type Dashboard, type DashboardOptions, openDashboard } from "../../dashboard/dashboard.ts";
import { refuseFlags } from "../flags/choices.ts";
import type { AddressFlags, OutputFlags } from "../flags/output.ts";
import { type NatsFlags, natsFrom } from "../flags/placement.ts";
import type { Output } from "../output/check-outputs.ts";
import { reportUnwritten } from "../output/standard-output.ts";

/** What a command's flags ask to have watching its runs: a CSV file, the dashboard, viewers over NATS. */
export interface Watchers {
  /** Whether the dashboard's Stop button has been pressed. */
  readonly stopped: boolean;
  /** Call it as soon as the run is started. Gives the run's log. */
  attach(run: Run, number: number): Observable<LogEvent>;
  /** Adds to the log what was made of a run after its end. */
  next(event: LogEvent): void;
  /** Call it once the results are printed, or in any case. After runs that went well, a dashboard waits for Ctrl-C. */
  finish(): Promise<void>;
}

export interface WatcherOptions {
  /** Whether the run comes from a checkpoint, so that its CSV file is carried on. */
  readonly resumed?: boolean;
  /** Hears that the CSV file has turned out to be another run's. */
  readonly onRefusal?: (error: InputError) => void;
  /** Ends the wait for Ctrl-C. */
  readonly signal: AbortSignal;
}

export function csvOutput({ csv }: OutputFlags): Output {
  return { flag: "--csv", path: csv, kind: GENERATIONS_CSV };
}

export async function openWatchers(flags: OutputFlags & NatsFlags, options: WatcherOptions): Promise<Watchers> {
  const { csv, force, paused, pace } = flags;
  const { resumed, onRefusal, signal } = options;
  if (flags.dashboard === undefined) refuseFlags(flags, ["paused", "pace", "host", "hostNames"], "needs --dashboard");
  if (!flags.json) refuseFlags(flags, ["details"], "needs --json");

  const nats = natsFrom(flags);
  const sinks: Sink[] = [];
  const written: Promise<void>[] = [];
  const add = (sink: Sink, what: string): void => {
    sinks.push(sink);
    written.push(
      sink.done.catch((error) =>
        onRefusal && error instanceof ForeignFileError ? onRefusal(error) : reportUnwritten(what, error),
      ),
    );
  };
  if (nats) add(await natsSink(nats), "events to NATS");
  if (csv !== undefined) add(csvSink(csv, { force, resumed }), csv);
  const port = flags.dashboard === true ? undefined : flags.dashboard;
  const dashboard = flags.dashboard === undefined ? undefined : await serveDashboard(flags, { port, paused, pace });
  let wentWell = false;

  return {
    get stopped() {
      return dashboard?.stopped ?? false;
    },
    attach(run, number) {
      const log = dashboard?.watch(run, number) ?? logOf(run, { number, details: flags.details || nats !== undefined });
      for (const sink of sinks) log.subscribe((event) => sink.next(event));
      wentWell = false;
      run.result.then(
        () => (wentWell = true),
        () => {},
      );
      return log;
    },
    next(event) {
      for (const watcher of [dashboard, ...sinks]) watcher?.next(event);
    },
    async finish() {
      for (const sink of sinks) sink.complete();
      await Promise.all(written);
      if (dashboard && wentWell && !signal.aborted) {
        console.error(`The dashboard stays at ${dashboard.url} until Ctrl-C.`);
        await once(signal, "abort");
      }
      await dashboard?.close();
    },
  };
}

export async function serveDashboard({ host, hostNames }: AddressFlags, options: DashboardOptions): Promise<Dashboard> {
  const dashboard = await openDashboard({ ...options, host, names: hostNames });
  console.error(`Dashboard: ${dashboard.url}`);
  return dashboard;
}
