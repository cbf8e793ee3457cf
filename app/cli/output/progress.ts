import type { SingleBar } from "cli-progress";

const bars = process.stderr.isTTY ? await import("cli-progress") : undefined;

const PLAIN_LINE_EVERY_MS = 2000;

/** Progress on standard error: a bar on a terminal, and otherwise a plain line now and then. */
export class Progress {
  private bar?: SingleBar;
  private readonly quiet: boolean;
  private lastLineAt = performance.now();

  /** @param quiet Set when standard output is filling the same terminal, where a bar would tear its lines. */
  constructor(quiet = false) {
    this.quiet = quiet;
  }

  update(done: number, total: number, status: () => string): void {
    if (bars && !this.quiet) {
      if (!this.bar) {
        const format = "{bar} {percentage}%  {status}";
        this.bar = new bars.SingleBar({
          format,
          barsize: 24,
          barCompleteChar: "█",
          barIncompleteChar: "░",
          clearOnComplete: true,
          linewrap: true,
        });
        this.bar.start(total, done, { status: status() });
      }
      this.bar.update(done, { status: status() });
    } else if (performance.now() - this.lastLineAt > PLAIN_LINE_EVERY_MS) {
      this.say(status());
    }
  }

  say(line: string): void {
    this.clear();
    console.error(line);
    this.lastLineAt = performance.now();
  }

  /** Takes the bar off the screen until the next update. */
  clear(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
