import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../../../core/input-error.ts";
import { targetOf } from "./atomic-file.ts";

const HEAD_BYTES = 65_536;

/** A kind of file that Skerry writes for a user. */
export interface OutputKind {
  /** Completes "the file is not …". */
  readonly name: string;
  /** Whether a file that begins with this text is of the kind. */
  recognizes(head: string): boolean;
}

export interface OutputOptions {
  /** Replaces a file that holds something else. @default false */
  readonly force?: boolean;
}

/** An output would have replaced a file that is not its own. */
export class ForeignFileError extends InputError {
  constructor(path: string, complaint: string) {
    super(
      `${path} ${complaint}, so it is left as it was. Name another file, or replace it with --force ({ force: true })`,
    );
  }
}

/** Throws if the path holds anything but an empty file or an earlier output of this kind. */
export function refuseForeignFile(path: string, kind: OutputKind): void {
  const head = targetOf(path)?.size ? headOf(path) : "";
  // An editor's empty file may hold a byte order mark or a line break.
  const isEmpty = head.length < HEAD_BYTES / 4 && head.trim() === "";
  if (!isEmpty && !kind.recognizes(head)) throw new ForeignFileError(path, `is not ${kind.name}`);
}

function headOf(path: string): string {
  const file = openSync(path, "r");
  try {
    const bytes = new Uint8Array(HEAD_BYTES);
    return new TextDecoder().decode(bytes.subarray(0, readSync(file, bytes)));
  } finally {
    closeSync(file);
  }
}
