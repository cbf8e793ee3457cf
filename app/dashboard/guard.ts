import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/;

/**
 * Whether a request names this server. Another site can point a name of its own at this machine, and its pages would
 * then count as ours. The port is not checked, since a tunnel changes it.
 */
export function knowsHost({ host = "" }: IncomingHttpHeaders, boundTo: string, names: readonly string[]): boolean {
  const name = /^(\[[\da-f:.]+\]|[\w.-]+)(:\d+)?$/.exec(host.toLowerCase())?.[1];
  if (name === undefined) return false;
  if (LOOPBACK.test(name) || [boundTo, ...names].some((known) => known.toLowerCase() === name)) return true;
  return !LOOPBACK.test(boundTo) && (isIP(name.replace(/^\[|\]$/g, "")) > 0 || name === hostname().toLowerCase());
}

/** A browser names the page behind each POST. A request without an origin comes from a program, such as curl. */
export function isSameOrigin({ origin, host }: IncomingHttpHeaders): boolean {
  return origin === undefined || origin === `http://${host}` || origin === `https://${host}`;
}
