import type { RunEvent } from "../../actors/events.ts";

/** Turns a command's runs into its standard output. */
export interface Reporter {
  /** The text that this event of run number `run` adds, if any. */
  event(event: RunEvent, run: number): string;
  /** The text that follows the last run. */
  close(): string;
}

export const jsonLines: Reporter = {
  event: ({ type, ...fields }, run) => `${JSON.stringify({ type, run, ...fields })}\n`,
  close: () => "",
};
