import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { onTestFinished, vi } from "vitest";
import { startSkerry } from "../../command.ts";

/** Starts a command that serves a dashboard. */
export async function serving(args, options) {
  const started = startSkerry(args, options);
  const [, url] = await started.printed(/Dashboard: (\S+)\n/);
  return { ...started, url };
}

/** Unlike fetch, it can send any Host header. */
export async function ask(url, options = {}) {
  const asked = request(url, options).end();
  onTestFinished(() => void asked.on("error", () => {}).destroy());
  const [response] = await once(asked, "response");
  return response;
}

/** Reads /events, and keeps the events of the log. */
export async function view(url, headers = {}) {
  const response = await ask(`${url}events`, { headers });
  const viewer = { events: [], lastId: "", resets: 0 };
  let name = "";
  createInterface(response)
    .on("error", () => {})
    .on("line", (line) => {
      const [, field, value] = /^(\w+): (.*)$/s.exec(line) ?? [];
      if (field === "id") viewer.lastId = value;
      if (field === "data" && !name) viewer.events.push(JSON.parse(value));
      if (field === "data" && name === "reset") viewer.resets++;
      name = field === "event" ? value : "";
    });
  const ofType = (type) => viewer.events.filter((event) => event.type === type);
  const until = (type, count = 1) => vi.waitUntil(() => ofType(type).length >= count, { timeout: 90_000 });
  return Object.assign(viewer, { ofType, until, leave: () => response.destroy() });
}
