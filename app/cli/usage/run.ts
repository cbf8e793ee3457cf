import { type Command, Option } from "commander";
import { examples } from "./examples.ts";
import { addExperimentFlags } from "./experiment.ts";
import { addOutputFlags } from "./output.ts";
import { addPlacementFlags } from "./placement.ts";
import { addProblemFlags } from "./problem.ts";
import { addStopFlags } from "./stop.ts";
import { numberFlag } from "./values.ts";

const checkpointEvery = (): Option =>
  new Option("--checkpoint-every <n>", "generations between checkpoints (default: every few seconds)").argParser(
    numberFlag,
  );

export function addRunCommands(skerry: Command): void {
  const run = skerry
    .command("run")
    .summary("evolve programs for a problem, a table or an experiment of your own")
    .argument("<problem>", "ant, parityN, mux6, mux11, mux20, quartic, koza1, a table.csv, or an experiment.ts")
    .addHelpText(
      "after",
      examples(
        "skerry run ant --steps 600 --seed 1",
        "skerry run parity5 --model cellular --replacement greedy",
        "skerry run koza1 --preset burke --runs 50 --json > runs.jsonl",
        "skerry run sales.csv --target revenue --functions +,-,*,/,log --constants",
        "skerry run mux11 --population 4000 --islands 8 --topology ring --threads 4",
        "skerry run experiment.ts --checkpoint saved",
      ),
    )
    .action(async (problem, flags) => (await import("../commands/run.ts")).runCommand(problem, flags));
  addProblemFlags(run);
  addExperimentFlags(run);
  addStopFlags(run);
  addPlacementFlags(run)
    .option("--checkpoint <dir>", "keep a checkpoint there, for skerry resume")
    .addOption(checkpointEvery());
  addOutputFlags(run);

  const resume = skerry
    .command("resume")
    .summary("continue a run from its checkpoint")
    .argument("<dir>", "the folder that was given to --checkpoint")
    .addHelpText("after", examples("skerry resume saved --threads 4"))
    .action(async (folder, flags) => (await import("../commands/resume.ts")).resumeCommand(folder, flags));
  addPlacementFlags(resume).addOption(checkpointEvery());
  addOutputFlags(resume);

  const score = skerry
    .command("score")
    .summary("print the fitness of one program")
    .argument("<problem>", "as for skerry run")
    .argument("<program>", "an s-expression, or - to read one from standard input")
    .option("--seed <n>", "the run's seed, for a problem that draws its cases from it", numberFlag)
    .addHelpText("after", examples('skerry score ant "(if-food-ahead move (progn2 left move))"'))
    .action(async (problem, program, flags) =>
      (await import("../commands/score.ts")).scoreCommand(problem, program, flags),
    );
  addProblemFlags(score);
}
