import type { Source, Status } from "../../../dashboard/source.ts";

/** Sources of one run each, as one source whose runs go by these names. Its controls act on them all. */
export function together(sources: readonly Source[], names: readonly string[]): Source {
  return {
    listen(receive) {
      const statuses: Status[] = [];
      const stops = sources.map((source, run) =>
        source.listen((update) => {
          if (update.type === "events") {
            const origin = { name: names[run], run: 0 };
            const events = update.events.map((event) => ({ ...event, run, ...(event.type === "start" && { origin }) }));
            receive({ type: "events", events });
          } else if (update.type === "status") {
            statuses[run] = update.status;
            const going = statuses.filter(({ controllable }) => controllable);
            receive({ type: "status", status: going.find(({ paused }) => !paused) ?? going[0] ?? update.status });
          }
        }),
      );
      return () => {
        for (const stop of stops) stop();
      };
    },
    async send(control) {
      if (control.type === "command") await sources[control.run ?? 0].send({ ...control, run: undefined });
      else await Promise.all(sources.map((source) => source.send(control)));
    },
  };
}
