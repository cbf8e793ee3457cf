import { needsNode } from "./needs-node.ts";

export const Checkpoints = needsNode("the option checkpoint");
export const holdsCheckpoint = Checkpoints;
export const OwnCluster = needsNode("the option nats");
export const loadModule = needsNode("loading a module");
export const filesOfModule = loadModule;
export const prepareToImport = loadModule;
