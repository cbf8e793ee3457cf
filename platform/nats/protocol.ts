import { randomBytes } from "node:crypto";
import { z } from "zod";
import { serializedExperimentSchema } from "../../actors/experiment/serialization.ts";
import { messageSchema } from "../../actors/protocol.ts";
import { SUPERVISOR } from "../../actors/transport/transport.ts";
import { FRAME_BYTES } from "./stream/frames.ts";

// Everything that supervisors and workers say to each other. The package's version is the version of these messages,
// but for discovery and its subjects, which every version must understand.

export const MAX_HOSTS = 4096;

/** It becomes part of a subject, so it can hold no dot, space or wildcard. */
export const idSchema = z.string().regex(/^[\da-f]{24}$/);
export const newId = (): string => randomBytes(12).toString("hex");

/** A deployment's name begins with the id of its supervisor's connection. */
export const deploymentSchema = z.string().regex(/^[\da-f]{24}-[\da-f]{24}$/);
export const newDeployment = (client: string): string => `${client}-${newId()}`;
export const clientOf = (deployment: string): string => deployment.split("-")[0];

export const hostToken = (host: number): string => (host === SUPERVISOR ? "supervisor" : String(host));

/** One subscription takes all that is addressed to a connection, however many runs it has, since servers limit them. */
const to = (connection: string, rest: string): string => `skerry.to.${connection}.${rest}`;

export const subjects = {
  discovery: "skerry.workers",
  discoveryReply: (client: string): string => `skerry.roster.${client}`,
  to,
  jobRequest: (worker: string): string => to(worker, "job"),
  /** Answered for as long as that host is part of the deployment. */
  heartbeat: (deployment: string, host: number, connection = clientOf(deployment)): string =>
    to(connection, `${deployment}.heartbeat.${hostToken(host)}`),
  stop: (deployment: string, worker: string): string => to(worker, `${deployment}.stop`),
  jobError: (deployment: string): string => to(clientOf(deployment), `${deployment}.error`),
  /** The only ones that JetStream keeps. */
  stream: (deployment: string, to: string): string => `skerry.deployment.${deployment}.stream.${to}`,
  /** JetStream pushes only to a subscription without wildcards. What it delivers keeps its subject in the stream. */
  delivery: (connection: string): string => `skerry.delivery.${connection}`,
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

/** Each host's share of the frames that a stream can hold, and how large they may be. */
const windowSchema = z.object({ frames: z.int().min(1), frameBytes: z.int().min(FRAME_BYTES.least) });

export const jobRequestSchema = z
  .object({
    deployment: deploymentSchema,
    here: host,
    hostCount: z.int().max(MAX_HOSTS),
    /** The same in all of a run's deployments. A worker that does not have it yet asks for it. */
    experiment: idSchema,
    window: windowSchema,
  })
  .refine(({ here, hostCount }) => here < hostCount);

export const stopSchema = z.object({ stop: z.literal(true) });

/** After a `transient` one another deployment may well succeed, whereas the others would happen again. */
export const jobErrorSchema = z.object({ host, kind: z.enum(["transient", "input", "failure"]), reason: line });

const envelope = z.object({ subject: z.int().min(SUPERVISOR), message: messageSchema });

export const streamMessageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("serialized"), serialized: serializedExperimentSchema }),
  z.object({ type: z.literal("fetch"), host }),
  z.object({ type: z.literal("ready"), host }),
  z.object({ type: z.literal("envelopes"), envelopes: z.array(envelope).readonly() }),
]);

export type WorkerInfo = z.output<typeof workerInfoSchema>;
export type Window = z.output<typeof windowSchema>;
export type JobRequest = z.output<typeof jobRequestSchema>;
export type JobError = z.output<typeof jobErrorSchema>;
export type StreamMessage = z.output<typeof streamMessageSchema>;
