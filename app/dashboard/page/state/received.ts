import { History } from "../../../../sinks/log/history.ts";
import type { Control } from "../../controls.ts";
import type { Status, Update } from "../../source.ts";

/** What a source has told the page. When it begins another log, the runs of the one before are kept. */
export class Received {
  readonly history = new History();
  /** Missing while the source cannot be reached. */
  status?: Status;
  lost = false;
  /** How many logs came before the present one. */
  earlierLogs = 0;
  /** What is added to the numbers of the present log's runs. */
  private offset = 0;

  add(update: Update): void {
    if (update.type === "reset") this.beginLog();
    else if (update.type === "events") {
      for (const event of update.events) {
        const run = event.run + this.offset;
        if (event.type !== "start" || this.earlierLogs === 0) this.history.add({ ...event, run });
        else {
          const origin = event.origin ?? { name: `process ${this.earlierLogs + 1}`, run: event.run };
          this.history.add({ ...event, run, origin });
        }
      }
    } else {
      this.lost = update.type === "lost";
      this.status = update.type === "status" ? update.status : undefined;
    }
  }

  /** A control with the number by which the source knows its run. */
  forSource(control: Control): Control {
    return control.type === "command" && control.run !== undefined
      ? { ...control, run: control.run - this.offset }
      : control;
  }

  private beginLog(): void {
    const { history } = this;
    const next = Math.max(-1, ...history.runs.keys()) + 1;
    if (next === this.offset) return;
    this.offset = next;
    this.earlierLogs++;
    for (const [run, { ended }] of history.runs) {
      if (!ended) history.add({ type: "failure", run, message: "its process ended before the run did" });
    }
  }
}
