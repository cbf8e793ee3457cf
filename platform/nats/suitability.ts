import { basename } from "node:path";
import type { SerializedExperiment } from "../../actors/experiment/serialization.ts";
import type { WorkerInfo } from "./protocol.ts";

export type Requirements = Pick<SerializedExperiment, "version" | "module">;

/** Why a worker cannot take a run, as the rest of a sentence that begins with its name. */
export function incompatibility(
  requirements: Requirements,
  { version, modules }: Pick<WorkerInfo, "version" | "modules">,
): string | undefined {
  if (requirements.version !== version) return `has Skerry ${version}, and the run has ${requirements.version}`;
  if (!requirements.module || modules.includes(requirements.module.digest)) return undefined;
  const file = basename(requirements.module.path);
  const fault = modules.length > 0 ? `has no module with the same text as ${file}` : `was not given the module ${file}`;
  return `${fault} (start it with \`skerry worker --nats URL ${file}\`)`;
}

/** Runs share a worker's cores, but each job is a thread with memory of its own. */
export function jobLimit(threads: number): number {
  return Math.max(4 * threads, 16);
}
