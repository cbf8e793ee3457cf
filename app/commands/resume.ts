import { resumeWith } from "../../actors/evolve.ts";
import { catalogue } from "../../catalogue.ts";
import { placementFrom } from "../flags/placement.ts";
import { checkOutputFile } from "../output/dump.ts";
import type { OutputFlags } from "../usage/output.ts";
import type { PlacementFlags } from "../usage/placement.ts";
import { present } from "./present.ts";

export async function resumeCommand(
  folder: string,
  flags: PlacementFlags & OutputFlags & { checkpointEvery?: number },
): Promise<void> {
  const { checkpointEvery, dump } = flags;
  if (dump !== undefined) await checkOutputFile("--dump", dump, []);
  await present(
    1,
    (_, signal) => resumeWith(catalogue, folder, { ...placementFrom(flags), checkpointEvery, signal }),
    flags,
  );
}
