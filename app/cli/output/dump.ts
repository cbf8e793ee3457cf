import type { Result } from "../../../actors/events.ts";
import { Draft } from "../../../platform/node/files/atomic-file.ts";
import { type OutputKind, refuseForeignFile } from "../../../platform/node/files/output-file.ts";
import { reportUnwritten } from "./standard-output.ts";

const CHARACTERS_PER_WRITE = 65_536;

export const DUMP: OutputKind = {
  name: "a population that Skerry dumped",
  recognizes: (head) => /^\{("run":\d+,)?"deme":\d+,"index":\d+,"fitness":[^,]+,"program":"/.test(head),
};

/** The file of `--dump`: a line for each individual. It takes an older file's place only once all of it is written. */
export class Dump {
  private readonly path: string;
  private readonly force: boolean;
  private draft?: Draft;
  private failed = false;

  constructor(path: string, force = false) {
    this.path = path;
    this.force = force;
  }

  /** @param run Says whose the lines are, if there are several runs. */
  add(result: Result, run?: number): Promise<void> {
    return this.attempt(async () => {
      this.draft ??= await Draft.open(this.path);
      await this.draft.write(linesOf(result, run));
    });
  }

  close(): Promise<void> {
    return this.attempt(async () => {
      // Someone may have saved a file there while the run went on.
      if (this.draft && !this.force) refuseForeignFile(this.path, DUMP);
      await this.draft?.commit();
    });
  }

  private async attempt(write: () => Promise<void>): Promise<void> {
    if (this.failed) return;
    try {
      await write();
    } catch (error) {
      this.failed = true;
      reportUnwritten(this.path, error);
      await this.draft?.discard();
    }
  }
}

function* linesOf(result: Result, run?: number): Generator<string> {
  let lines = "";
  for (const individual of result.population()) {
    lines += `${JSON.stringify({ run, ...individual })}\n`;
    if (lines.length < CHARACTERS_PER_WRITE) continue;
    yield lines;
    lines = "";
  }
  yield lines;
}
