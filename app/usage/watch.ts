import type { Command } from "commander";

export function addWatchCommand(_skerry: Command): void {}
