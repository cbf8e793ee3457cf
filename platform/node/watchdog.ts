import { type Context, createContext, Script } from "node:vm";

let runner: { readonly script: Script; readonly context: Context } | undefined;

/** Does some work, but gives `late` and interrupts it, even in an endless loop, if it takes longer than this. */
export function withinTime<Value>(ms: number, work: () => Value, late: Value): Value {
  runner ??= { script: new Script("work()"), context: createContext() };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: ms, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return late;
    throw error;
  }
}
