import type { Command } from "commander";
import { listFlag, numberFlag } from "./values.ts";

export interface AddressFlags {
  readonly host?: string;
  readonly hostNames?: string[];
}

export interface WatchFlags extends AddressFlags {
  readonly csv?: string;
  readonly force?: boolean;
  /** True when the flag was given without a port. */
  readonly dashboard?: number | true;
  readonly paused?: boolean;
  readonly pace?: number;
}

export interface OutputFlags extends WatchFlags {
  readonly json?: boolean;
  readonly details?: boolean;
  readonly dump?: string;
}

export function addAddressFlags(command: Command): Command {
  return command
    .option("--host <address>", "serve it there, to anyone who can reach it (default: 127.0.0.1)")
    .option("--host-names <list>", "other names by which it is reached, such as a proxy's", listFlag);
}

export function addWatchFlags(command: Command): Command {
  command
    .optionsGroup("Watching:")
    .option("--csv <file>", "write each generation's figures there")
    .option("--force", "let an output replace a file that holds something else")
    .option("--dashboard [port]", "serve a live page, /events and /metrics until Ctrl-C (default: 7537)", numberFlag)
    .option("--paused", "wait at generation 0 until the page resumes the run")
    .option("--pace <n>", "start at no more than n generations a second", numberFlag);
  return addAddressFlags(command);
}

export function addOutputFlags(command: Command): Command {
  command
    .optionsGroup("Output:")
    .option("--json", "print every event as JSON Lines")
    .option("--details", "with --json, add heat maps and the like for skerry watch (as --dashboard does)")
    .option("--dump <file>", "write the last generation there as JSON Lines");
  return addWatchFlags(command);
}
