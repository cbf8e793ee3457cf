import type { RunEvent } from "../../../actors/events.ts";

/** Turns a command's runs into text for people. */
export interface Reporter {
  /** The text that this event of run number `run` adds, if any. */
  event(event: RunEvent, run: number): string;
  /** The text that follows the last run. */
  close(): string;
}
