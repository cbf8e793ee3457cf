import { randomBytes } from "node:crypto";
import { z } from "zod";
import { serializedExperimentSchema } from "../../actors/experiment/serialization.ts";
import { messageSchema } from "../../actors/protocol.ts";
import { SUPERVISOR } from "../../actors/transport/transport.ts";

// Everything that supervisors and workers say to each other. The package's version is the version of these messages,
// but for discovery and its subjects, which every version must understand.

export const MAX_HOSTS = 4096;

/** It becomes part of a subject, so it can hold no dot, space or wildcard. */
export const idSchema = z.string().regex(/^[\da-f]{24}$/);
export const newId = (): string => randomBytes(12).toString("hex");

export const hostToken = (host: number): string => (host === SUPERVISOR ? "supervisor" : String(host));

export const subjects = {
  discovery: "skerry.workers",
  discoveryReply: (client: string): string => `skerry.roster.${client}`,
  jobRequest: (worker: string): string => `skerry.workers.${worker}`,
  /** Answered for as long as that host is part of the deployment. */
  heartbeat: (deployment: string, host: number): string =>
    `skerry.deployment.${deployment}.heartbeat.${hostToken(host)}`,
  stop: (deployment: string): string => `skerry.deployment.${deployment}.stop`,
  jobError: (deployment: string): string => `skerry.deployment.${deployment}.error`,
  /** The only ones that JetStream keeps. */
  stream: (deployment: string, to: string): string => `skerry.deployment.${deployment}.stream.${to}`,
  delivery: (deployment: string, host: number): string => `skerry.deployment.${deployment}.delivery.${hostToken(host)}`,
};

/** Text from elsewhere that will be shown on a terminal. */
const line = z.string().transform((text) => text.slice(0, 400).replace(/\p{Cc}/gu, " "));
const host = z.int().min(0).lt(MAX_HOSTS);

export const discoverySchema = z.object({ client: idSchema });

export const workerInfoSchema = z.object({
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

export const jobRequestSchema = z
  .object({ client: idSchema, deployment: idSchema, here: host, hostCount: z.int().max(MAX_HOSTS) })
  .refine(({ here, hostCount }) => here < hostCount);

export const stopSchema = z.object({ stop: z.literal(true) });

/** After a `transient` one another deployment may well succeed, whereas the others would happen again. */
export const jobErrorSchema = z.object({ host, kind: z.enum(["transient", "input", "failure"]), reason: line });

const envelope = z.object({ subject: z.int().min(SUPERVISOR), message: messageSchema });

export const streamMessageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("serialized"), serialized: serializedExperimentSchema }),
  z.object({ type: z.literal("ready"), host }),
  z.object({ type: z.literal("envelopes"), envelopes: z.array(envelope).readonly() }),
]);

export type WorkerInfo = z.output<typeof workerInfoSchema>;
export type JobRequest = z.output<typeof jobRequestSchema>;
export type JobError = z.output<typeof jobErrorSchema>;
export type StreamMessage = z.output<typeof streamMessageSchema>;
