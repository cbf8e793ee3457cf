import type { Command } from "commander";

export function addWorkerCommand(_skerry: Command): void {}
