import { setTimeout as sleep } from "node:timers/promises";
import type { Observable } from "rxjs";
import { z } from "zod";
import type { Run } from "../../actors/run.ts";
import type { OptionsFor } from "../../core/parts/options.ts";
import { parseOptions, wholeNumber } from "../../core/parts/options.ts";
import type { LogEvent } from "../../sinks/log/log-event.ts";
import { prometheusSink } from "../../sinks/prometheus.ts";
import { sseSink } from "../../sinks/sse.ts";
import { Controls, paceSchema } from "./controls.ts";
import type { Status } from "./source.ts";

/** Long enough for viewers that keep up to get the last events: those that are sent them, and pages, which ask. */
const CLOSE_DELAY_MS = { streams: 150, pages: 800 };

export interface Dashboard {
  readonly url: string;
  /** Whether Stop has been pressed. A loop over runs should end then. */
  readonly stopped: boolean;
  /** Shows a run that has just been started, and lets the page control it. Gives its log, with details. */
  watch(run: Run, number?: number): Observable<LogEvent>;
  /** Shows an event of a run that is elsewhere, or over. A dashboard is thus an observer of any log. */
  next(event: LogEvent): void;
  /** Shows why events cannot arrive at present, until it is called with nothing. */
  warn(trouble?: string): void;
  /** Stops serving. Runs go on at full speed. */
  close(): Promise<void>;
}

const hostName = z.string().regex(/^([\w.-]+|\[[\da-f:.]+\])$/i, {
  error: "must be a bare name such as lab.example, with no scheme or port",
});

const fields = {
  /** 0 takes any free port. @default 7537, or a free one if that is busy */
  port: wholeNumber(0, 65_535).optional(),
  /** The address to listen on. Whoever can reach it can watch, steer and stop the runs. @default "127.0.0.1" */
  host: z.string({ error: "must be an address" }).min(1, { error: "must be an address" }).default("127.0.0.1"),
  /** Other host names by which it is reached, such as a proxy's. */
  names: z.array(hostName, { error: "must be a list of host names" }).readonly().default([]),
  /** Holds each run at generation 0 until the page resumes it. */
  paused: z.boolean().default(false),
  /** The most generations a second. @default no limit */
  pace: paceSchema,
  /** Where the events come from, for the page to show. */
  source: z.string().optional(),
};

export type DashboardOptions = OptionsFor<typeof fields>;

/** Serves the page, `/events` and `/metrics` until it is closed. */
export async function openDashboard(options: DashboardOptions = {}): Promise<Dashboard> {
  const { paused, pace, source, ...address } = parseOptions("openDashboard", z.strictObject(fields), options);
  const [events, prometheus] = [sseSink(), prometheusSink()];
  let status: Status = { controllable: false, paused: false, source };
  const announce = (change: Partial<Status>): void => {
    status = { ...status, ...change };
    events.announce(status);
  };
  const controls = new Controls({ paused, pace }, announce);
  let polledAt = Number.NEGATIVE_INFINITY;
  const polled = (): void => {
    polledAt = performance.now();
  };
  const server = await (await import("./server.ts")).serve({ ...address, events, prometheus, controls, polled });

  function next(event: LogEvent): void {
    events.next(event);
    prometheus.next(event);
  }

  return {
    url: server.url,
    get stopped() {
      return controls.stopped;
    },
    next,
    warn: (trouble) => announce({ trouble }),
    watch: (run, number) => controls.watch(run, next, number),
    async close() {
      controls.release();
      events.complete();
      await sleep(
        performance.now() - polledAt < 2 * CLOSE_DELAY_MS.pages ? CLOSE_DELAY_MS.pages : CLOSE_DELAY_MS.streams,
      );
      await server.close();
    },
  };
}
