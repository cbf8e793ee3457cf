import { readFile } from "node:fs/promises";
import type { Authenticator, NatsConnection, TlsOptions } from "@nats-io/transport-node";
import { z } from "zod";
import { InputError, messageOf } from "../../core/input-error.ts";
import { parseOptions } from "../../core/parts/options.ts";
import { type Address, type Login, parseAddress } from "./address.ts";

/** How to reach a NATS server. A login given here takes the place of one in a URL. */
export interface NatsOptions extends Login {
  /** One URL, or several of the same NATS cluster. */
  readonly servers: string | readonly string[];
  /** The path of a .creds file, which holds a user's JWT and seed. */
  readonly credsFile?: string;
  /** The path of a file that holds an nkey seed. */
  readonly nkeyFile?: string;
  /** Refuses a server without TLS. The files are PEM. @default TLS if the server offers it or a URL says tls:// */
  readonly tls?: true | { readonly caFile?: string; readonly certFile?: string; readonly keyFile?: string };
}

const CONNECT_TIMEOUT_MS = 5000;
const RECONNECT_WAIT_MS = 250;
/** Two unanswered pings end a connection, so a server that vanished without a word is noticed. */
const PING_EVERY_MS = 2500;
/** In place of `_INBOX`, which an account may deny. */
export const INBOX_PREFIX = "skerry.inbox";

const text = z.string({ error: "must be text" }).optional();
const optionsSchema = z.strictObject(
  {
    servers: z.union([z.string(), z.array(z.string())], { error: "must be a URL or a list of URLs" }),
    user: text,
    password: text,
    token: text,
    credsFile: text,
    nkeyFile: text,
    tls: z
      .union([z.literal(true), z.strictObject({ caFile: text, certFile: text, keyFile: text })], {
        error: "must be true or { caFile, certFile, keyFile }",
      })
      .optional(),
  },
  { error: "must be a URL or { servers, … }" },
);

/** Throws an `InputError` if the options are wrong. */
export function checkNats(nats: string | NatsOptions): NatsOptions & { readonly address: Address } {
  const options = parseOptions("nats", optionsSchema, typeof nats === "string" ? { servers: nats } : nats);
  return { ...options, address: parseAddress(options.servers) };
}

/** Connects, and from then on reconnects for as long as it takes. No error that it throws holds a secret. */
export async function openConnection(nats: string | NatsOptions): Promise<NatsConnection> {
  const { address, ...options } = checkNats(nats);
  const { connect } = await import("@nats-io/transport-node");
  const authenticator = await authenticatorsOf({ ...address.login, ...definedIn(options) });
  const tls = await tlsOf(options.tls ?? true, address);
  const dial = (tls?: TlsOptions): Promise<NatsConnection> =>
    connect({
      name: "skerry",
      servers: [...address.hosts],
      authenticator,
      tls,
      inboxPrefix: INBOX_PREFIX,
      timeout: CONNECT_TIMEOUT_MS,
      maxReconnectAttempts: -1,
      reconnectTimeWait: RECONNECT_WAIT_MS,
      pingInterval: PING_EVERY_MS,
      noAsyncTraces: true,
    });
  try {
    return await dial(options.tls || address.tls ? tls : undefined).catch((error) => {
      // The client library takes options for TLS, such as the check of an IP address, only if it may insist on TLS.
      if (error?.code === "ERR_TLS_CERT_ALTNAME_INVALID") return dial(tls);
      // A server with `handshake_first` does not greet, but waits for TLS and then hangs up.
      if (!saidNothing(error)) throw error;
      return dial({ ...tls, handshakeFirst: true }).catch((second) => {
        throw saidNothing(second) || second.code === "ERR_SSL_WRONG_VERSION_NUMBER" ? error : second;
      });
    });
  } catch (error) {
    throw connectionError(address.hosts.join(", "), error);
  }
}

function saidNothing(error?: NodeJS.ErrnoException): boolean {
  return (
    !error || error.name === "TimeoutError" || error.code === "ECONNRESET" || /undefined error/.test(error.message)
  );
}

export function connectionError(server: string, error: unknown): InputError {
  const reason = error === undefined ? "it hung up" : messageOf(error).trim();
  if (/authoriz|authenticat/i.test(reason)) return new InputError(`the NATS server at ${server} refused the login`);
  const hint = reason === "connection refused" ? "; start one with `nats-server -js`" : "";
  return new InputError(`cannot connect to a NATS server at ${server} (${reason})${hint}`);
}

function definedIn<Options extends object>(options: Options): Partial<Options> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Partial<Options>;
}

async function authenticatorsOf(options: Partial<NatsOptions>): Promise<Authenticator[]> {
  const { user, password, token, credsFile, nkeyFile } = options;
  const library = await import("@nats-io/transport-node");
  const fromFile = async (what: string, path: string, use: (text: string) => Authenticator): Promise<Authenticator> => {
    const authenticator = use((await readSecret(what, path)).replaceAll("\r\n", "\n"));
    try {
      authenticator("trial");
      return authenticator;
    } catch {
      throw new InputError(`the NATS ${what} file is damaged, or is another kind of file`);
    }
  };
  const creds = (text: string): Authenticator => library.credsAuthenticator(Buffer.from(`${text}\n`));
  const nkey = (text: string): Authenticator =>
    library.nkeyAuthenticator(Buffer.from(/SU\w{56}/.exec(text)?.[0] ?? ""));
  return [
    ...(user ? [library.usernamePasswordAuthenticator(user, password)] : []),
    ...(token ? [library.tokenAuthenticator(token)] : []),
    ...(credsFile ? [await fromFile("credentials", credsFile, creds)] : []),
    ...(nkeyFile ? [await fromFile("nkey", nkeyFile, nkey)] : []),
  ];
}

async function tlsOf(tls: NonNullable<NatsOptions["tls"]>, { hosts }: Address): Promise<TlsOptions> {
  const { caFile, certFile, keyFile } = tls === true ? {} : tls;
  if (!certFile !== !keyFile) throw new InputError("a NATS client certificate and its key must be given together");
  const { checkServerIdentity } = await import("node:tls");
  const names = hosts.map((host) => host.replace(/^\[|\]?:\d+$/g, ""));
  // The client library would check the certificate of a server that was given by IP address against "localhost".
  const checkIdentity: typeof checkServerIdentity = (name, certificate) => {
    const faults = (name === "localhost" ? names : [name]).map((one) => checkServerIdentity(one, certificate));
    return faults.includes(undefined) ? undefined : faults[0];
  };
  return {
    ca: caFile && (await readSecret("certificate authority", caFile)),
    cert: certFile && (await readSecret("certificate", certFile)),
    key: keyFile && (await readSecret("key", keyFile)),
    checkServerIdentity: checkIdentity,
  } as TlsOptions;
}

async function readSecret(what: string, path: string): Promise<string> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    // The path is left out, since people do put the secret itself in its place.
    throw new InputError(`cannot read the NATS ${what} file (${(error as NodeJS.ErrnoException).code})`);
  }
}
