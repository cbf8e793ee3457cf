import { catalogue } from "../../../catalogue.ts";
import { resumeWith } from "../../../platform/evolve.ts";
import { checkpointFiles, readRun } from "../../../platform/node/checkpoint.ts";
import { spareCheckpoint } from "../flags/checkpoint.ts";
import type { OutputFlags } from "../flags/output.ts";
import { type PlacementFlags, placementFrom } from "../flags/placement.ts";
import { runAndReport } from "./run-and-report.ts";

export async function resumeCommand(
  folder: string,
  flags: PlacementFlags & OutputFlags & { checkpointEvery?: number },
): Promise<void> {
  const { checkpointEvery } = flags;
  spareCheckpoint(folder, flags);
  const inputs = [...checkpointFiles(folder), (await readRun(folder, false)).serialized.module?.path];
  await runAndReport(
    1,
    (_, signal) => resumeWith(catalogue, folder, { ...placementFrom(flags), checkpointEvery, signal }),
    flags,
    { inputs, resumed: true },
  );
}
