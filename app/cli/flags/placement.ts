import { InputError } from "../../../core/input-error.ts";
import type { RunOptions } from "../../../platform/evolve.ts";
import { parseAddress } from "../../../platform/nats/address.ts";
import type { NatsOptions } from "../../../platform/nats/connection.ts";
import { refuseFlags } from "./choices.ts";
import { flagGroup, type Given, namesIn, number, text } from "./flag.ts";

export const natsFlags = flagGroup({
  heading: "NATS",
  flags: {
    nats: { ...text("[url]"), help: "use this server, such as nats://localhost:4222 (alone, it takes NATS_URL)" },
    natsUser: { ...text("<name>"), help: "log in as this user (or set NATS_USER)" },
    natsPassword: { ...text("<text>"), help: "with this password (safer: set NATS_PASSWORD)" },
    natsToken: { ...text("<text>"), help: "log in with a token (safer: set NATS_TOKEN)" },
    natsCreds: { ...text("<file>"), help: "log in with a .creds file (or set NATS_CREDS)" },
    natsNkey: { ...text("<file>"), help: "log in with an nkey seed (or set NATS_NKEY)" },
    natsCa: { ...text("<file>"), help: "insist on TLS, and trust this authority (or set NATS_CA)" },
    natsCert: { ...text("<file>"), help: "a client certificate for TLS (or set NATS_CERT)" },
    natsKey: { ...text("<file>"), help: "its key (or set NATS_KEY)" },
  },
});

const threadFlags = flagGroup({
  heading: "Where it runs (the result is the same, also on the workers of --nats)",
  calls: ["evolve", "resume", "fit"],
  flags: { threads: { ...number, help: "1 runs in process", default: "moves to threads when that is faster" } },
});

export const placementFlags = [threadFlags, natsFlags] as const;
export type NatsFlags = Given<typeof natsFlags>;
export type PlacementFlags = NatsFlags & Given<typeof threadFlags>;

const LOGIN_FLAGS = ["natsUser", "natsToken", "natsCreds", "natsNkey"] as const;

export function placementFrom(flags: PlacementFlags): Pick<RunOptions, "threads" | "nats"> {
  const nats = natsFrom(flags);
  if (nats) refuseFlags(flags, ["threads"], "cannot go with --nats: give it to each `skerry worker` instead");
  return { threads: flags.threads, nats };
}

/** Undefined without --nats: a NATS_URL that was set for another program never sends a run's data anywhere. */
export function natsFrom(flags: NatsFlags): NatsOptions | undefined {
  if (flags.nats === undefined) {
    refuseFlags(flags, namesIn(natsFlags), "needs --nats");
    return undefined;
  }
  const variable = (name: string): string | undefined => process.env[`NATS_${name}`] || undefined;
  const servers = flags.nats === true ? variable("URL") : flags.nats;
  if (!servers) throw new InputError("--nats needs a URL, such as nats://localhost:4222, or NATS_URL must be set");

  // A login that was typed is not mixed with another that happens to be in the environment.
  const inUrl = parseAddress(servers).login;
  const typed = inUrl || LOGIN_FLAGS.some((name) => flags[name] !== undefined);
  const ambient = (name: string): string | undefined => (typed ? undefined : variable(name));
  const files = {
    caFile: flags.natsCa ?? variable("CA"),
    certFile: flags.natsCert ?? variable("CERT"),
    keyFile: flags.natsKey ?? variable("KEY"),
  };
  return {
    servers,
    user: flags.natsUser ?? ambient("USER"),
    password: flags.natsPassword ?? inUrl?.password ?? variable("PASSWORD"),
    token: flags.natsToken ?? ambient("TOKEN"),
    credsFile: flags.natsCreds ?? ambient("CREDS"),
    nkeyFile: flags.natsNkey ?? ambient("NKEY"),
    tls: Object.values(files).some(Boolean) ? files : undefined,
  };
}
