import { type Command, InvalidArgumentError } from "commander";
import { numberFlag } from "./values.ts";

export interface StopFlags {
  readonly stopStagnant?: number;
  readonly stopCollapsed?: { readonly measure: string; readonly share?: number };
}

function collapseFlag(text: string): StopFlags["stopCollapsed"] {
  const [measure, share, ...rest] = text.split(":");
  if (rest.length > 0) throw new InvalidArgumentError("It must look like genotypes:0.5.");
  return { measure, share: share === undefined ? undefined : numberFlag(share) };
}

export function addStopFlags(command: Command): Command {
  return command
    .optionsGroup("Stop rules:")
    .option("--stop-stagnant <n>", "end after n generations without a new best", numberFlag)
    .option(
      "--stop-collapsed <measure[:share]>",
      "end when the measure falls to this share of its peak (default: 0.5)",
      collapseFlag,
    );
}
