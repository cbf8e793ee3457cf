import type { Batch } from "../../../sinks/sse.ts";
import type { Source, Status, Update } from "../source.ts";

/** The wait between requests doubles while there is no news. */
const WAIT_MS = { least: 80, most: 640 };

/**
 * The process that served the page. It is asked for news again and again, since a stream would hold one of the six
 * connections that a browser allows for all its tabs together.
 */
export function serverSource(): Source {
  let waitMs = WAIT_MS.least;
  let wake = (): void => {};

  async function poll(receive: (update: Update) => void, signal: AbortSignal): Promise<void> {
    for (let id = ""; !signal.aborted; ) {
      const batch = await fetch(`updates?after=${id}`, { signal })
        .then((response): Promise<Batch> | undefined => (response.ok ? response.json() : undefined))
        .catch(() => undefined);
      if (batch?.reset) receive({ type: "reset" });
      if (batch?.events.length) receive({ type: "events", events: batch.events });
      receive(batch ? { type: "status", status: batch.status as Status } : { type: "lost" });
      id = batch?.id ?? id;
      waitMs = batch?.events.length ? WAIT_MS.least : Math.min(2 * waitMs, WAIT_MS.most);
      if (batch?.more) continue;
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, waitMs);
      });
    }
  }

  return {
    listen(receive) {
      const listening = new AbortController();
      void poll(receive, listening.signal);
      return () => listening.abort();
    },
    async send(control) {
      const { type, command, ...numbers } = { command: undefined, ...control };
      const query = new URLSearchParams(Object.entries(numbers).map(([name, value]) => [name, String(value ?? "")]));
      const response = await fetch(`control/${type}?${query}`, { method: "POST", body: JSON.stringify(command) });
      if (!response.ok) throw new Error((await response.text()).trim());
      waitMs = WAIT_MS.least;
      wake();
    },
  };
}
