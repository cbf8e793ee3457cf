import { basename } from "node:path";
import type { SerializedExperiment } from "../../actors/experiment/serialization.ts";
import type { Presence } from "./wire.ts";

export type Need = Pick<SerializedExperiment, "version" | "module">;

/** Why a worker cannot take a run, as the rest of a sentence that begins with its name. */
export function objectionTo(
  need: Need,
  { version, modules }: Pick<Presence, "version" | "modules">,
): string | undefined {
  if (need.version !== version) return `has Skerry ${version}, and the run has ${need.version}`;
  if (!need.module || modules.includes(need.module.digest)) return undefined;
  const file = basename(need.module.path);
  const fault = modules.length > 0 ? `has no module with the same text as ${file}` : `was not given the module ${file}`;
  return `${fault} (start it with \`skerry worker --nats URL ${file}\`)`;
}

/** Runs share a worker's cores, but each job is a thread with memory of its own. */
export function jobLimit(threads: number): number {
  return Math.max(4 * threads, 16);
}
