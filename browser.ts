// The package in a browser. It has the names of index.ts, so that code which is shared with Node still bundles.
import { needsNode } from "./platform/browser/needs-node.ts";

export * from "./portable.ts";

export const readTable = needsNode("readTable", "give the file's text to parseTable, or its bytes to decodeTable");
export const resume = needsNode("resume");
export const loadExperiment = needsNode("loadExperiment");
export const loadModel = needsNode("loadModel");
export const saveModel = needsNode("saveModel");
export const startWorker = needsNode("startWorker");
export const openDashboard = needsNode("openDashboard");
export const csvSink = needsNode("csvSink");
export const jsonLinesSink = needsNode("jsonLinesSink");
export const natsSink = needsNode("natsSink");
export const prometheusSink = needsNode("prometheusSink");
export const sseSink = needsNode("sseSink");
export const defineStudy = needsNode("defineStudy");
export const loadStudy = needsNode("loadStudy");
export const runStudy = needsNode("runStudy");
export const checkAlike = needsNode("checkAlike");
export const checkLower = needsNode("checkLower");
export const correlationFigure = needsNode("correlationFigure");
export const curveFigure = needsNode("curveFigure");
