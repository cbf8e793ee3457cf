import { randomBytes } from "node:crypto";
import { z } from "zod";
import { serializedExperimentSchema } from "../../actors/experiment/serialization.ts";
import { messageSchema } from "../../actors/protocol.ts";
import { SUPERVISOR } from "../../actors/transport/transport.ts";

// Everything that supervisors and workers say to each other. The package's version is the version of these messages,
// but for the roll call and its answer, which every version must understand.

export const MAX_HOSTS = 4096;

/** It becomes part of a subject, so it can hold no dot, space or wildcard. */
export const idSchema = z.string().regex(/^[\da-f]{24}$/);
export const newId = (): string => randomBytes(12).toString("hex");

export const hostToken = (host: number): string => (host === SUPERVISOR ? "supervisor" : String(host));

export const subjects = {
  rollCall: "skerry.workers",
  roster: (client: string): string => `skerry.roster.${client}`,
  hire: (worker: string): string => `skerry.workers.${worker}`,
  /** Answered for as long as that host is part of the deployment. */
  pulse: (deployment: string, host: number): string => `skerry.deployment.${deployment}.pulse.${hostToken(host)}`,
  dismissal: (deployment: string): string => `skerry.deployment.${deployment}.dismissal`,
  resignation: (deployment: string): string => `skerry.deployment.${deployment}.resignation`,
  /** The only ones that JetStream keeps. */
  mail: (deployment: string, to: string): string => `skerry.deployment.${deployment}.mail.${to}`,
  delivery: (deployment: string, host: number): string => `skerry.deployment.${deployment}.delivery.${hostToken(host)}`,
};

/** Text from elsewhere that will be shown on a terminal. */
const line = z.string().transform((text) => text.slice(0, 400).replace(/\p{Cc}/gu, " "));
const host = z.int().min(0).lt(MAX_HOSTS);

export const rollCallSchema = z.object({ client: idSchema });

export const presenceSchema = z.object({
  id: idSchema,
  name: line,
  version: line,
  /** The digests of the modules on its command line. */
  modules: z.array(z.string()).readonly(),
  threads: z.int().min(1).max(MAX_HOSTS),
  /** Set when `threads` is simply that machine's cores, which its workers then share. */
  machine: z.string().optional(),
  /** How many it has from clients other than the one that asked. */
  jobs: z.int().nonnegative(),
});

export const hireSchema = z
  .object({ client: idSchema, deployment: idSchema, here: host, hostCount: z.int().max(MAX_HOSTS) })
  .refine(({ here, hostCount }) => here < hostCount);

export const dismissalSchema = z.object({ dismissed: z.literal(true) });

/** After a `loss` another deployment may well succeed, whereas the others would happen again. */
export const resignationSchema = z.object({ host, kind: z.enum(["loss", "input", "failure"]), reason: line });

const envelope = z.object({ subject: z.int().min(SUPERVISOR), message: messageSchema });

export const mailSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("serialized"), serialized: serializedExperimentSchema }),
  z.object({ type: z.literal("ready"), host }),
  z.object({ type: z.literal("envelopes"), envelopes: z.array(envelope).readonly() }),
]);

export type Presence = z.output<typeof presenceSchema>;
export type Hire = z.output<typeof hireSchema>;
export type Resignation = z.output<typeof resignationSchema>;
export type Mail = z.output<typeof mailSchema>;
