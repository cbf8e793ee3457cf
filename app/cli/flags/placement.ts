import { InputError } from "../../../core/input-error.ts";
import type { RunOptions } from "../../../platform/evolve.ts";
import { parseAddress } from "../../../platform/nats/address.ts";
import type { NatsOptions } from "../../../platform/nats/connection.ts";
import type { NatsFlags, PlacementFlags } from "../usage/placement.ts";
import { refuseFlags } from "./choices.ts";

const LOGIN_FLAGS = ["natsUser", "natsToken", "natsCreds", "natsNkey"] as const;

export function placementFrom(flags: PlacementFlags): Pick<RunOptions, "threads" | "nats"> {
  const nats = natsFrom(flags);
  if (nats) refuseFlags(flags, ["threads"], "cannot go with --nats: give it to each `skerry worker` instead");
  return { threads: flags.threads, nats };
}

/** Undefined without --nats: a NATS_URL that was set for another program never sends a run's data anywhere. */
export function natsFrom(flags: NatsFlags): NatsOptions | undefined {
  if (flags.nats === undefined) {
    refuseFlags(flags, [...LOGIN_FLAGS, "natsPassword", "natsCa", "natsCert", "natsKey"], "needs --nats");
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
