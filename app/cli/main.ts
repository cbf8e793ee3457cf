#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { InputError, WriteError } from "../../core/input-error.ts";
import { VERSION } from "../../core/version.ts";
import { addFlags } from "./add-flags.ts";
import { explain, type FlagGroup } from "./flags/flag.ts";
import { reportUnprinted, reserveStandardOutput, stdout } from "./output/standard-output.ts";
import { COMMANDS, type CommandSyntax, syntaxOf } from "./usage.ts";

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
  const words = process.argv.slice(2);
  const called = words.find((word) => word !== "help" && !word.startsWith("-"));
  const onlyHelp = words.length === 2 && (words[0] === "help" || ["--help", "-h"].includes(words[1]));
  for (const [name, usage] of Object.entries(COMMANDS)) {
    const command = skerry.command(name).summary(usage.summary).addHelpText("after", examples(usage.examples));
    if (command.name() !== called) continue;
    const syntax: CommandSyntax = onlyHelp
      ? createRequire(import.meta.url)("./help.json")[name]
      : await syntaxOf(usage);
    for (const [index, line] of syntax.about.entries()) command.registeredArguments[index].description = line;
    groups = syntax.groups;
    for (const group of groups) addFlags(command, group);
    command.action(async (...given) => (await usage.action())(...(given as never[])));
  }
  await skerry.parseAsync();
  // A user's simulator, or a call that ignores its signal, may still hold the process.
  if (["run", "resume", "score", "study"].includes(called ?? "")) setTimeout(exitOnceWritten, GRACE_MS, "").unref();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode ??= error.exitCode === 0 ? 0 : 2;
  else if (error instanceof InputError) fail(2, explain(error, groups));
  else if (error instanceof WriteError) fail(1, error.message);
  else if (!(error instanceof Error)) fail(1, String(error));
  else fail(1, `${error.message}\n${(error.cause instanceof Error ? error.cause : error).stack}`);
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
