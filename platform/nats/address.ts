import { unescape as percentDecoded } from "node:querystring";
import { InputError } from "../../core/input-error.ts";

export interface Login {
  readonly user?: string;
  readonly password?: string;
  readonly token?: string;
}

/** Server URLs taken apart, so that the part that may be shown never holds a secret. */
export interface Address {
  /** Each as `host:port`. */
  readonly hosts: readonly string[];
  readonly tls: boolean;
  readonly login?: Login;
}

const DEFAULT_PORT = 4222;
// The login reaches to the last @, since people rarely escape the signs in a password.
const URL_PARTS = /^(?:(?<scheme>[a-z]+):\/\/)?(?:(?<login>.*)@)?(?<hosts>[^@]*)$/is;
const HOST = /^(?<name>[\w.-]+|\[[\da-f:.]+\])(?::(?<port>\d{1,5}))?\/?$/i;

/** Reads `nats://[user:password@ | token@]host[:port]`, or several with commas between. `tls://` insists on TLS. */
export function parseAddress(servers: string | readonly string[]): Address {
  const urls = [servers].flat().flatMap((list) => list.split(/,(?=\s*[a-z]+:\/\/)/i));
  const parts = urls.map((url) => URL_PARTS.exec(url.trim())?.groups ?? refuse());
  const schemes = parts.map(({ scheme = "nats" }) => scheme.toLowerCase());
  if (parts.length === 0 || schemes.some((scheme) => scheme !== "nats" && scheme !== "tls")) refuse();
  const [login, ...others] = new Set(parts.map(({ login }) => login).filter(Boolean));
  if (others.length > 0) throw new InputError("the NATS URLs hold different logins, and a connection has only one");
  return {
    hosts: parts.flatMap(({ hosts }) => hosts.split(",").map(hostOf)),
    tls: schemes.includes("tls"),
    login: login === undefined ? undefined : loginOf(login),
  };
}

function hostOf(text: string): string {
  const { name, port = DEFAULT_PORT } = HOST.exec(text.trim())?.groups ?? refuse();
  return Number(port) <= 65_535 ? `${name}:${port}` : refuse();
}

function loginOf(text: string): Login {
  const [first, ...rest] = text.split(":").map((part) => percentDecoded(part));
  return rest.length > 0 ? { user: first, password: rest.join(":") } : { token: first };
}

// What was given is not quoted: there is no telling which part of a malformed URL is a secret.
function refuse(): never {
  throw new InputError("a NATS URL must look like nats://host:4222 or tls://user:password@host:4222");
}
