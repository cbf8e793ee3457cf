import type { Command } from "commander";
import { examples } from "./examples.ts";
import { addNatsFlags, type PlacementFlags } from "./placement.ts";
import { numberFlag } from "./values.ts";

export interface StudyFlags extends PlacementFlags {
  readonly out: string;
  readonly runs?: number;
  readonly seed?: number;
  readonly force?: boolean;
}

export function addStudyCommand(skerry: Command): void {
  const study = skerry
    .command("study")
    .summary("make many runs and report their statistics: either paper's, or a sweep of your own")
    .argument("<study>", "burke, folino, or a study.ts")
    .requiredOption("--out <dir>", "the folder for the report and the data; a study that was begun there goes on")
    .option("--runs <n>", "runs in each group (default: the study's; burke 50, folino 100)", numberFlag)
    .option("--seed <n>", "the first seed (default: the study's, or 1)", numberFlag)
    .option("--force", "replace files in the folder that have an output's name and hold something else")
    .optionsGroup("Where it runs (the result is the same):")
    .option("--threads <n>", "how many runs go at once; 1 runs in process (default: one a core)", numberFlag)
    .addHelpText(
      "after",
      examples(
        "skerry study burke --out burke",
        "skerry study folino --out folino --runs 20",
        "skerry study sweep.ts --out sweep --nats nats://localhost:4222",
      ),
    )
    .action(async (name, flags) => (await import("../commands/study.ts")).studyCommand(name, flags));
  addNatsFlags(study, "run on the workers of this NATS server");
}
