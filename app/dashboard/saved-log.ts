import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { InputError, messageOf } from "../../core/input-error.ts";
import { count } from "../../core/numbers.ts";
import { NoEventError, parseLogEvent } from "../../sinks/log/log-event.ts";
import { type LogInput, UNFINISHED } from "./log-merger.ts";

/** Reads `--json` output from a file, or from standard input for "-". Only its last event may be broken. */
export async function readLog(
  path: string,
  log: Pick<LogInput, "next" | "cutOff">,
  warn: (message: string) => void,
): Promise<void> {
  const name = path === "-" ? "standard input" : path;
  const input = path === "-" ? process.stdin : createReadStream(path);
  let [number, starts] = [0, 0];
  let broken: number | undefined;
  let [strays, firstStray] = [0, 0];
  const notJson = (line: number): InputError => new InputError(`${name}, line ${line}: ${new NoEventError().message}`);

  function take(line: string): void {
    if (broken) throw notJson(broken);
    try {
      const event = parseLogEvent(line);
      if (event?.type === "start") starts++;
      if (event) log.next(event);
    } catch (error) {
      const isJson = !(error instanceof SyntaxError);
      if (isJson && !(error instanceof NoEventError))
        throw new InputError(`${name}, line ${number}: ${messageOf(error)}`);
      if (!isJson && line.includes('{"type":"')) broken = number;
      // Standard error may have gone to the same file, and so may what a module printed.
      else if (strays++ === 0) firstStray = number;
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
  if (starts === 0) {
    const suspect = firstStray || broken;
    throw suspect ? notJson(suspect) : new InputError(`${name} holds no run: it has no start event`);
  }
  if (strays > 0) warn(`${name}: skipped ${count(strays, "line")} of other output, first on line ${firstStray}`);
  const unfinished = log.cutOff(UNFINISHED);
  if (broken || unfinished)
    warn(`${name} is cut off ${broken ? "in" : "after"} line ${broken ?? number}; showing what it holds`);
}
