// The package in Node. Whatever needs no file, socket or process belongs in portable.ts.
import type { Run } from "./actors/run.ts";
import { catalogue } from "./catalogue.ts";
import { type RunOptions, resumeWith } from "./platform/evolve.ts";

export { type Dashboard, type DashboardOptions, openDashboard } from "./app/dashboard/dashboard.ts";
export { loadModel, saveModel } from "./fit/export/model-file.ts";
export * from "./platform/nats/index.ts";
export { loadExperiment } from "./platform/node/experiment-module.ts";
export { readTable } from "./platform/node/read-table.ts";
export * from "./portable.ts";
export * from "./sinks/index.ts";
export * from "./studies/index.ts";

/** Continues the run whose checkpoint is in the folder, on any placement, and goes on saving there. */
export function resume(folder: string, options?: RunOptions): Promise<Run> {
  return resumeWith(catalogue, folder, options);
}
