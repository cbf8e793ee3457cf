import type { RunOptions } from "../../actors/evolve.ts";
import type { PlacementFlags } from "../usage/placement.ts";

export function placementFrom({ threads }: PlacementFlags): RunOptions {
  return { threads };
}
