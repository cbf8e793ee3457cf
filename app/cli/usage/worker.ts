import type { Command } from "commander";
import { examples } from "./examples.ts";
import { addNatsFlags } from "./placement.ts";
import { numberFlag } from "./values.ts";

export function addWorkerCommand(skerry: Command): void {
  const worker = skerry
    .command("worker")
    .summary("lend this machine's cores to the runs on a NATS server")
    .argument("[modules...]", "experiments and studies with code of their own; it never loads any other")
    .option("--threads <n>", "how many it offers each run (default: this machine's cores)", numberFlag)
    .addHelpText(
      "after",
      examples(
        "skerry worker --nats nats://localhost:4222",
        "skerry worker --nats tls://hub --threads 8 experiment.ts",
      ),
    )
    .action(async (modules, flags) => (await import("../commands/worker.ts")).workerCommand(modules, flags));
  addNatsFlags(worker);
}
