import type { LogEvent } from "../../sinks/log/log-event.ts";
import type { Control, ControlState } from "./controls.ts";

/** What the page is told besides the log. */
export interface Status extends ControlState {
  /** Where the events come from, if the runs are not the source's own. The page then has no controls. */
  readonly source?: string;
  /** Why events cannot reach the source at present. */
  readonly trouble?: string;
}

export type Update =
  /** The next events of the log, as JSON gives them: a program is text, and what is not finite is null. */
  | { readonly type: "events"; readonly events: readonly LogEvent[] }
  | { readonly type: "status"; readonly status: Status }
  /** The events that follow belong to another log, whose runs are numbered afresh. */
  | { readonly type: "reset" }
  /** The source cannot be reached. A later status says that it is back. */
  | { readonly type: "lost" };

/**
 * All that a mounted dashboard knows of the world. There are three: the server's (page/server-source.ts), runs on the
 * same thread (`RunSource`), and one at the other end of a message port (`sourceAt`).
 */
export interface Source {
  /** Gives the log from its start, and then what is new, until the function returned is called. */
  listen(receive: (update: Update) => void): () => void;
  /** Rejects, with a reason that the page shows, if the control is refused. */
  send(control: Control): Promise<void>;
}
