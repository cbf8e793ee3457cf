import type { Command } from "commander";
import { numberFlag } from "./values.ts";

export interface NatsFlags {
  /** True when the flag was given without a URL. */
  readonly nats?: string | true;
  readonly natsUser?: string;
  readonly natsPassword?: string;
  readonly natsToken?: string;
  readonly natsCreds?: string;
  readonly natsNkey?: string;
  readonly natsCa?: string;
  readonly natsCert?: string;
  readonly natsKey?: string;
}

export interface PlacementFlags extends NatsFlags {
  readonly threads?: number;
}

export function addNatsFlags(command: Command, purpose = "the NATS server"): Command {
  return command
    .option("--nats [url]", `${purpose}, such as nats://localhost:4222 (alone, it takes NATS_URL)`)
    .option("--nats-user <name>", "log in as this user (or set NATS_USER)")
    .option("--nats-password <text>", "with this password (safer: set NATS_PASSWORD)")
    .option("--nats-token <text>", "log in with a token (safer: set NATS_TOKEN)")
    .option("--nats-creds <file>", "log in with a .creds file (or set NATS_CREDS)")
    .option("--nats-nkey <file>", "log in with an nkey seed (or set NATS_NKEY)")
    .option("--nats-ca <file>", "insist on TLS, and trust this authority (or set NATS_CA)")
    .option("--nats-cert <file>", "a client certificate for TLS (or set NATS_CERT)")
    .option("--nats-key <file>", "its key (or set NATS_KEY)");
}

export function addPlacementFlags(command: Command): Command {
  command
    .optionsGroup("Where it runs (the result is the same):")
    .option("--threads <n>", "1 runs in process (default: moves to threads when that is faster)", numberFlag);
  return addNatsFlags(command, "run on the workers of this NATS server");
}
