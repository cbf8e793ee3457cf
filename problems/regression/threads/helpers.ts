import { startHelper } from "#platform/workers";
import { kernelInstance } from "../kernel/kernel.ts";
import type { LoadedTape, TapeJob } from "../kernel/loaded-tape.ts";
import type { HelpRequest } from "./helper.ts";
import { finishedSums, openPipeline, runTiles } from "./pipeline.ts";

/** In instructions times rows. A smaller tape is over before a helper wakes. */
const WORTH_SHARING = 2 ** 20;
/** Helpers start after about as much work as starting one takes. */
const WORTH_STARTING = 2 ** 25;

/** A thread that runs tiles for this one. A tape never waits for it to start or to wake. */
class Helper {
  private readonly thread = startHelper?.({
    message: () => {},
    ended: (_, cause) => {
      helpers.delete(this);
      if (cause) hasFailed = true;
    },
  });
  private interpreter?: WebAssembly.Module;
  private loopCount = 0;

  ask(job: TapeJob, pipeline: HelpRequest["pipeline"]): void {
    const { interpreter, loops } = kernelInstance();
    const request: HelpRequest = {
      interpreter: interpreter === this.interpreter ? undefined : interpreter,
      loops: loops.slice(this.loopCount),
      job,
      pipeline,
    };
    this.thread?.post(request, []);
    this.interpreter = interpreter;
    this.loopCount = loops.length;
  }
}

/** Evaluation is synchronous, so all the runs on this thread take turns with the same ones. */
const helpers = new Set<Helper>();
/** No result depends on them, so if one cannot start, the work goes on without more. */
let hasFailed = false;
let work = 0;

/** Whether a tape of so many instructions, over so many rows, should get helpers. */
export function isWorthSharing(instructions: number, rows: number): boolean {
  work += instructions * rows;
  return instructions * rows >= WORTH_SHARING && work >= WORTH_STARTING;
}

/** Runs a tape on this thread and some more, and gives each sink's block of sums. Its columns must be shared memory. */
export function runWithHelpers(job: TapeJob, tape: LoadedTape, sinks: readonly number[], count: number): Float64Array {
  try {
    while (helpers.size < count && !hasFailed) helpers.add(new Helper());
  } catch {
    hasFailed = true;
  }
  const pipeline = openPipeline(sinks, tape.tiles, count + 1);
  // A view would take the whole of its buffer along.
  const sent = { ...job, words: job.words.slice() };
  for (const helper of [...helpers].slice(0, count)) helper.ask(sent, pipeline);
  runTiles(pipeline, tape);
  return finishedSums(pipeline);
}
