import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { InputError, messageOf } from "../../core/input-error.ts";
import { ownEntry } from "../../platform/node/own-package.ts";
import type { PrometheusSink } from "../../sinks/prometheus.ts";
import type { SseSink } from "../../sinks/sse.ts";
import { listen } from "../listen.ts";
import type { Control, Controls, HandCommand } from "./controls.ts";
import { isSameOrigin, knowsHost } from "./guard.ts";
import { USUAL_PORT } from "./port.ts";

const MOST_CONNECTIONS = 500;
const MOST_COMMAND_BYTES = 1e6;
const JSON_TYPE = "application/json";
const PAGE_FILES = new Map([
  ["/", ["index.html", "text/html"]],
  ["/page.js", ["page.js", "text/javascript"]],
  ["/page.css", ["page.css", "text/css"]],
  ["/icon.svg", ["icon.svg", "image/svg+xml"]],
]);
const SAFETY = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Cache-Control": "no-store",
};

export interface Site {
  readonly port?: number;
  readonly host: string;
  readonly names: readonly string[];
  readonly events: SseSink;
  readonly prometheus: PrometheusSink;
  readonly controls: Controls;
  /** Called whenever a page asks for news. */
  polled(): void;
}

export async function serve(site: Site): Promise<{ url: string; close(): Promise<void> }> {
  const server = createServer((request, response) => {
    answer(site, request, response).catch((error) =>
      reply(response, error instanceof InputError ? 400 : 500, `${messageOf(error)}\n`),
    );
  });
  server.maxConnections = MOST_CONNECTIONS;
  const { address, port } = await listen(server, "the dashboard", { ...site, usualPort: USUAL_PORT });
  const host = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : site.host;
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${port}/`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function answer(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { headers, method } = request;
  const [path, query] = (request.url ?? "").split("?");
  for (const [name, value] of Object.entries(SAFETY)) response.setHeader(name, value);
  if (!knowsHost(headers, site.host, site.names)) {
    return reply(
      response,
      403,
      "This dashboard goes by another name. Use localhost, or add this one to --host-names.\n",
    );
  }

  if (path.startsWith("/control/")) {
    if (!isSameOrigin(headers)) return reply(response, 403, "Only the dashboard's own page may control the run.\n");
    if (method !== "POST") return reply(response.setHeader("Allow", "POST"), 405, "Controls take POST.\n");
    const control = await controlOf(path.slice("/control/".length), new URLSearchParams(query), request);
    if (!control) return reply(response, 404, "The controls are pause, step, resume, stop, pace and command.\n");
    site.controls.apply(control);
    return reply(response, 200, "Done.\n");
  }
  if (method !== "GET" && method !== "HEAD") return reply(response.setHeader("Allow", "GET, HEAD"), 405, "Use GET.\n");
  if (path === "/events") return site.events.serve(request, response);
  if (path === "/updates") {
    site.polled();
    return reply(response, 200, site.events.batchAfter(new URLSearchParams(query).get("after") ?? ""), JSON_TYPE);
  }
  if (path === "/metrics") return reply(response, 200, await site.prometheus.metrics(), site.prometheus.contentType);
  const [file, type] = PAGE_FILES.get(path) ?? [];
  if (!file) return reply(response, 404, "There is no such page.\n");
  reply(response, 200, await readFile(new URL(`page/${file}`, ownEntry("skerry"))), `${type}; charset=utf-8`);
}

async function controlOf(type: string, query: URLSearchParams, request: IncomingMessage): Promise<Control | undefined> {
  const numberOf = (name: string): number | undefined => (query.get(name) ? Number(query.get(name)) : undefined);
  if (type === "pause" || type === "step" || type === "resume" || type === "stop") return { type };
  if (type === "pace") return { type, rate: numberOf("rate") };
  if (type !== "command") return undefined;
  if (!(Number(request.headers["content-length"]) <= MOST_COMMAND_BYTES)) {
    throw new InputError("a command needs a Content-Length of at most 1 MB");
  }
  const command = await json(request).catch(() => {
    throw new InputError('a command is JSON, such as {"type":"restart"}');
  });
  return { type, run: numberOf("run"), command: command as HandCommand };
}

function reply(
  response: ServerResponse,
  code: number,
  body: string | Buffer,
  type = "text/plain; charset=utf-8",
): void {
  response.writeHead(code, { "Content-Type": type }).end(body);
}
