import { NEVER } from "rxjs";
import { startDemes } from "../deme/start-deme.ts";
import { partitionsOf } from "./partitions.ts";
import type { Placement } from "./placement.ts";
import { TaskQueue } from "./task-queue.ts";
import { memoryTransport } from "./transport.ts";

/** Every actor on the caller's own thread. Running ahead would only waste work here, unless fitness is awaited or pooled. */
export const inProcess: Placement = async ({ plan, inspect, service }) => {
  const tasks = new TaskQueue();
  const transport = memoryTransport(tasks);
  const partitions = partitionsOf(plan, 1);
  const running = startDemes({ plan, partitions, transport, tasks, inspect, service }, 0);
  const dismiss = async (): Promise<void> => {
    tasks.close();
    running.unsubscribe();
  };
  return {
    partitions,
    hosts: ["in process"],
    local: true,
    transport,
    get runAhead() {
      return service?.local.awaited || service?.pooled ? 2 : 1;
    },
    fallible: false,
    losses: NEVER,
    dismiss,
  };
};
