export { csvSink } from "./csv.ts";
export type { LogEvent } from "./log/log-event.ts";
export { natsSink } from "./nats.ts";
export { type PrometheusSink, prometheusSink } from "./prometheus.ts";
export type { Sink } from "./sink.ts";
export { type SseSink, sseSink } from "./sse.ts";
export { type Destination, jsonLinesSink } from "./text-sink.ts";
