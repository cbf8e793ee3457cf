#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError } from "../../core/input-error.ts";
import { WriteError } from "../../platform/node/atomic-file.ts";
import { VERSION } from "../../platform/node/own-package.ts";
import { explain } from "./flags/explain.ts";
import { reportUnprinted, reserveStandardOutput, stdout } from "./output/standard-output.ts";
import { examples } from "./usage/examples.ts";
import { addFitCommands } from "./usage/fit.ts";
import { addRunCommands } from "./usage/run.ts";
import { addStudyCommand } from "./usage/study.ts";
import { addWatchCommand } from "./usage/watch.ts";
import { addWorkerCommand } from "./usage/worker.ts";

stdout.on("error", reportUnprinted);
// There is nowhere left to report this one.
process.stderr.on("error", () => {});

// Each command is imported when it is called, so that --help does not wait for the engine.
const skerry = new Command("skerry")
  .description("Parallel genetic programming that shows its diversity live.")
  .version(VERSION)
  .exitOverride()
  .hook("preAction", (_, command) => {
    if (command.opts().json || command.name() === "score") reserveStandardOutput();
  })
  .addHelpText(
    "after",
    examples("skerry run ant", "skerry run parity5 --model cellular --seed 1", "skerry run --help"),
  );

for (const addCommands of [addRunCommands, addFitCommands, addStudyCommand, addWatchCommand, addWorkerCommand])
  addCommands(skerry);

try {
  await skerry.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode ??= error.exitCode === 0 ? 0 : 2;
  else if (error instanceof InputError) fail(2, explain(error));
  else if (error instanceof WriteError) fail(1, error.message);
  else
    fail(
      1,
      error instanceof Error
        ? `${error.message}\n${(error.cause instanceof Error ? error.cause : error).stack}`
        : String(error),
    );
}

/** Exits outright once the output is through, since a failed connection or a user's module may still hold the process. */
function fail(code: number, message: string): void {
  stdout.write("", () => process.stderr.write(`skerry: ${message}\n`, () => process.exit(code)));
}
