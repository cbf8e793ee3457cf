#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError, WriteError } from "../../core/input-error.ts";
import { VERSION } from "../../core/version.ts";
import { addFlags } from "./add-flags.ts";
import { explain, type FlagGroup } from "./flags/flag.ts";
import { reportUnprinted, reserveStandardOutput, stdout } from "./output/standard-output.ts";
import { COMMANDS } from "./usage.ts";

const GRACE_MS = 300;

stdout.on("error", reportUnprinted);
// There is nowhere left to report this one.
process.stderr.on("error", () => {});

const skerry = new Command("skerry")
  .description("Parallel genetic programming that shows its diversity live.")
  .version(VERSION)
  .exitOverride()
  .hook("preAction", (_, command) => {
    if (command.opts().json || ["score", "source"].includes(command.name())) reserveStandardOutput();
  })
  .addHelpText("after", examples(["run ant", "run parity5 --model cellular --seed 1", "run --help"]));

let groups: readonly FlagGroup[] = [];
try {
  const called = process.argv.slice(2).find((word) => word !== "help" && !word.startsWith("-"));
  for (const [usage, { summary, about, examples: lines, flags, action }] of Object.entries(COMMANDS)) {
    const command = skerry.command(usage).summary(summary).addHelpText("after", examples(lines));
    if (command.name() !== called) continue;
    for (const [index, line] of about.entries())
      command.registeredArguments[index].description = typeof line === "string" ? line : await line();
    groups = (await flags?.()) ?? [];
    for (const group of groups) addFlags(command, group);
    command.action(async (...given) => (await action())(...(given as never[])));
  }
  await skerry.parseAsync();
  // A user's simulator, or a call that ignores its signal, may still hold the process.
  if (["run", "resume", "score", "study"].includes(called ?? "")) setTimeout(exitOnceWritten, GRACE_MS, "").unref();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode ??= error.exitCode === 0 ? 0 : 2;
  else if (error instanceof InputError) fail(2, explain(error, groups));
  else if (error instanceof WriteError) fail(1, error.message);
  else
    fail(
      1,
      error instanceof Error
        ? `${error.message}\n${(error.cause instanceof Error ? error.cause : error).stack}`
        : String(error),
    );
}

/** Exits outright, since a failed connection or a user's module may still hold the process. */
function fail(code: number, message: string): void {
  exitOnceWritten(`skerry: ${message}\n`, code);
}

function exitOnceWritten(lastWords: string, code?: number): void {
  stdout.write("", () => process.stderr.write(lastWords, () => process.exit(code ?? process.exitCode)));
}

function examples(lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  skerry ${line}`).join("\n")}`;
}
