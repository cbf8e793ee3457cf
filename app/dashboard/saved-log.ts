import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { InputError, messageOf } from "../../core/input-error.ts";
import { parseLogEvent } from "../../sinks/log-event.ts";
import type { Entrance } from "./gallery.ts";

/** Reads `--json` output from a file, or from standard input for "-". Only its last line may be broken. */
export async function readLog(path: string, entrance: Entrance, warn: (message: string) => void): Promise<void> {
  const name = path === "-" ? "standard input" : path;
  const input = path === "-" ? process.stdin : createReadStream(path);
  let [number, starts] = [0, 0];
  let broken: number | undefined;
  const notJson = (): InputError => new InputError(`${name}, line ${broken}: it is not a line of skerry run --json`);

  function take(line: string): void {
    if (broken) throw notJson();
    try {
      const event = parseLogEvent(line);
      if (event?.type === "start") starts++;
      if (event) entrance.next(event);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw new InputError(`${name}, line ${number}: ${messageOf(error)}`);
      broken = number;
    }
  }

  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      number++;
      if (line.trim()) take(line.trim());
    }
  } catch (cause) {
    throw cause instanceof InputError ? cause : new InputError(`cannot read ${name}: ${messageOf(cause)}`, { cause });
  }
  if (starts === 0) throw broken ? notJson() : new InputError(`${name} holds no run: it has no start event`);
  const unfinished = entrance.breakOff("the log ends before the run did");
  if (broken || unfinished)
    warn(`${name} is cut off ${broken ? "in" : "after"} line ${broken ?? number}; showing what it holds`);
}
