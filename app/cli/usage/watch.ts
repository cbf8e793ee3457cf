import type { Command } from "commander";
import { examples } from "./examples.ts";
import { addAddressFlags } from "./output.ts";
import { addNatsFlags } from "./placement.ts";
import { numberFlag } from "./values.ts";

export function addWatchCommand(skerry: Command): void {
  const watch = skerry
    .command("watch")
    .summary("open the dashboard on saved --json output, or on the runs of a NATS server")
    .argument("[logs...]", "files that --json wrote, or - for standard input")
    .option("--port <n>", "0 takes any free one (default: 7537)", numberFlag)
    .addHelpText(
      "after",
      examples(
        "skerry watch run.jsonl",
        "skerry watch islands.jsonl cellular.jsonl --port 8000",
        "skerry watch --nats nats://localhost:4222",
      ),
    )
    .action(async (logs, flags) => (await import("../commands/watch.ts")).watchCommand(logs, flags));
  addNatsFlags(addAddressFlags(watch), "show the runs of this NATS server");
}
