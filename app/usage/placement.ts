import type { Command } from "commander";
import { numberFlag } from "./values.ts";

export interface PlacementFlags {
  readonly threads?: number;
}

export function addPlacementFlags(command: Command): Command {
  return command
    .optionsGroup("Where it runs (the result is the same):")
    .option("--threads <n>", "1 runs in process (default: moves to threads when that is faster)", numberFlag);
}
