import { KernelInstance } from "../kernel/instance.ts";
import { LoadedTape, type TapeJob } from "../kernel/loaded-tape.ts";
import { type Pipeline, runTiles } from "./pipeline.ts";

export interface HelpRequest {
  /** The compiled code that this helper lacks. */
  readonly interpreter?: WebAssembly.Module;
  readonly loops: readonly WebAssembly.Module[];
  readonly job: TapeJob;
  readonly pipeline: Pipeline;
}

let instance: KernelInstance | undefined;

/** A helper thread's whole work. Whatever can fail comes before it takes a tile, so that none is left half done. */
export function help({ interpreter, loops, job, pipeline }: HelpRequest): void {
  instance ??= new KernelInstance(() => {
    throw new Error("a function of the user's own cannot run on a helper thread");
  });
  if (interpreter) instance.useInterpreter(interpreter);
  for (const loop of loops) instance.addLoop(loop);
  runTiles(pipeline, new LoadedTape(job, instance.sized.bind(instance)));
}
