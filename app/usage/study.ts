import type { Command } from "commander";

export function addStudyCommand(_skerry: Command): void {}
