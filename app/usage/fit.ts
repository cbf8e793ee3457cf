import type { Command } from "commander";

export function addFitCommands(_skerry: Command): void {}
