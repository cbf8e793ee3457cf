import type { Command } from "commander";

export interface OutputFlags {
  readonly json?: boolean;
  readonly dump?: string;
}

export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .option("--json", "print every event as JSON Lines")
    .option("--dump <file>", "write the last generation there as JSON Lines");
}
