import { once } from "node:events";
import { resolve } from "node:path";
import type { Observable } from "rxjs";
import type { Run } from "../../../actors/run.ts";
import { InputError, messageOf, OptionError } from "../../../core/input-error.ts";
import { csvSink } from "../../../sinks/csv.ts";
import { logOf } from "../../../sinks/log.ts";
import type { LogEvent } from "../../../sinks/log-event.ts";
import { natsSink } from "../../../sinks/nats.ts";
import type { Sink } from "../../../sinks/sink.ts";
import { type Dashboard, type DashboardOptions, openDashboard } from "../../dashboard/dashboard.ts";
import { refuseFlags } from "../flags/choices.ts";
import { natsFrom } from "../flags/placement.ts";
import { interruption } from "../interrupt.ts";
import { checkOutputFile } from "../output/dump.ts";
import type { AddressFlags, OutputFlags } from "../usage/output.ts";
import type { NatsFlags } from "../usage/placement.ts";

/** What a command's flags ask to have watching its runs: a CSV file, the dashboard, viewers over NATS. */
export interface Watchers {
  /** Whether the dashboard's Stop button has been pressed. */
  readonly stopped: boolean;
  /** Call it as soon as the run is started. Gives the run's log. */
  attach(run: Run, number: number): Observable<LogEvent>;
  /** Call it once the results are printed, or in any case. After runs that went well, a dashboard waits for Ctrl-C. */
  finish(): Promise<void>;
}

export interface Setting {
  /** The files that the command reads, which must not be overwritten. */
  readonly inputs?: readonly (string | undefined)[];
  /** Ends the wait for Ctrl-C. */
  readonly signal?: AbortSignal;
}

export async function openWatchers(flags: OutputFlags & NatsFlags, setting: Setting = {}): Promise<Watchers> {
  const { csv, paused, pace } = flags;
  if (flags.dashboard === undefined) refuseFlags(flags, ["paused", "pace", "host", "hostNames"], "needs --dashboard");
  if (!flags.json) refuseFlags(flags, ["details"], "needs --json");
  if (csv !== undefined) await checkOutputFile("--csv", csv, setting.inputs ?? []);
  if (csv && flags.dump && resolve(csv) === resolve(flags.dump)) throw new InputError("--csv and --dump name one file");

  const nats = natsFrom(flags);
  const sinks: Sink[] = [];
  const written: Promise<void>[] = [];
  const add = (sink: Sink, what: string): void => {
    sinks.push(sink);
    written.push(sink.done.catch((error) => reportUnwritten(what, error)));
  };
  if (nats) add(await natsSink(nats), "events to NATS");
  if (csv !== undefined) add(csvSink(csv), csv);
  const port = flags.dashboard === true ? undefined : flags.dashboard;
  const dashboard =
    flags.dashboard === undefined ? undefined : await serveDashboard(flags, "--dashboard", { port, paused, pace });
  const signal = setting.signal ?? (dashboard && interruption().signal);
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
    async finish() {
      for (const sink of sinks) sink.complete();
      await Promise.all(written);
      if (dashboard && wentWell && signal && !signal.aborted) {
        console.error(`The dashboard stays at ${dashboard.url} until Ctrl-C.`);
        await once(signal, "abort");
      }
      await dashboard?.close();
    },
  };
}

export async function serveDashboard(
  { host, hostNames }: AddressFlags,
  portFlag: string,
  options: DashboardOptions,
): Promise<Dashboard> {
  const dashboard = await openDashboard({ ...options, host, names: hostNames }).catch((error) => {
    if (!(error instanceof OptionError)) throw error;
    const [option] = error.option.split(".");
    const flag = { port: portFlag, names: "--host-names" }[option] ?? `--${option}`;
    throw new InputError(`${flag} ${error.complaint}`);
  });
  console.error(`Dashboard: ${dashboard.url}`);
  return dashboard;
}

/** A reader that has seen enough, such as `head`, is no failure. */
export function reportUnwritten(what: string, error: unknown): void {
  if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
  console.error(`skerry: cannot write ${what}: ${messageOf(error)}`);
  process.exitCode = 1;
}
