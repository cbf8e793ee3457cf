import { resolve } from "node:path";
import { checkpointFiles } from "../../../platform/node/checkpoint.ts";
import { refuseFlags } from "./choices.ts";
import type { OutputFlags } from "./output.ts";

/** Goes by name, since the checkpoint's files may not exist yet. */
export function spareCheckpoint(folder: string, flags: OutputFlags): void {
  const files = checkpointFiles(resolve(folder));
  const clashing = (["dump", "csv"] as const).filter((flag) => files.includes(resolve(flags[flag] ?? "")));
  refuseFlags(flags, clashing, "would overwrite the checkpoint");
}
