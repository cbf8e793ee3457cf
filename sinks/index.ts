export { type Dashboard, type DashboardOptions, openDashboard } from "../app/dashboard/dashboard.ts";
export { csvSink } from "./csv.ts";
export { type LogOptions, logOf } from "./log.ts";
export type { LogEvent } from "./log-event.ts";
export { natsSink } from "./nats.ts";
export { type PrometheusSink, prometheusSink } from "./prometheus.ts";
export type { Sink } from "./sink.ts";
export { type SseSink, sseSink } from "./sse.ts";
export { type Destination, jsonLinesSink } from "./text-sink.ts";
