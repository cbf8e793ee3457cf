/** Something the user gave is wrong. The message names the cause, and the command exits with 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** One option of a call is wrong. The parts stay apart so that the command line can name its flag instead. */
export class OptionError extends InputError {
  readonly call: string;
  readonly option: string;
  readonly complaint: string;

  constructor(call: string, option: string, complaint: string) {
    super(`${call}: ${option} ${complaint}`);
    this.call = call;
    this.option = option;
    this.complaint = complaint;
  }
}

/** A file could not be written. The message says all there is to say, and the command exits with 1. */
export class WriteError extends Error {
  override name = "WriteError";

  constructor(what: string, cause: unknown) {
    super(`cannot write ${what}: ${messageOf(cause)}`, { cause });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
