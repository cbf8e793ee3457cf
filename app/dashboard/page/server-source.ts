import type { Source } from "../source.ts";

/** The process that served the page. */
export function serverSource(): Source {
  return {
    listen(receive) {
      const stream = new EventSource("events");
      stream.addEventListener("reset", () => receive({ type: "reset" }));
      stream.addEventListener("message", ({ data }) => receive({ type: "events", events: [JSON.parse(data)] }));
      stream.addEventListener("status", ({ data }) => receive({ type: "status", status: JSON.parse(data) }));
      stream.addEventListener("error", () => receive({ type: "lost" }));
      return () => stream.close();
    },
    async send(control) {
      const query = control.type === "pace" ? `?rate=${control.rate ?? ""}` : "";
      const response = await fetch(`control/${control.type}${query}`, { method: "POST" });
      if (!response.ok) throw new Error(await response.text());
    },
  };
}
