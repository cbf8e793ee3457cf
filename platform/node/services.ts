// What a run asks of Node beyond threads: storage, a module loader and a connection to NATS.
export { OwnCluster } from "../nats/supervisor/own-cluster.ts";
export { Checkpoints, holdsCheckpoint } from "./checkpoint.ts";
export { filesOfModule, loadModule } from "./experiment-module.ts";
export { prepareToImport } from "./modules/import-afresh.ts";
