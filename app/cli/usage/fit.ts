import type { Command } from "commander";
import { examples } from "./examples.ts";
import { addWatchFlags, type WatchFlags } from "./output.ts";
import { addPlacementFlags, type PlacementFlags } from "./placement.ts";
import { listFlag, numberFlag } from "./values.ts";

export interface FitFlags extends PlacementFlags, WatchFlags {
  readonly target?: string;
  readonly seed?: number;
  readonly seconds?: number;
  readonly generations?: number;
  readonly maxSize?: number;
  readonly functions?: string[];
  readonly save?: string;
  readonly json?: boolean;
}

export function addFitCommands(skerry: Command): void {
  const fit = skerry
    .command("fit")
    .summary("find a short formula for one column of a table")
    .argument("<table>", "a file of values separated by commas, semicolons or tabs, with a header")
    .option("--target <column>", "the column to predict")
    .option("--seed <n>", "fixes the result (default: drawn, and printed)", numberFlag)
    .option("--generations <n>", "how long to search (default: 300)", numberFlag)
    .option("--seconds <n>", "search for this long instead, and report the generations reached", numberFlag)
    .option("--max-size <n>", "the most numbers, columns and operations in a formula (default: 50)", numberFlag)
    .option("--functions <list>", "from +,-,*,/,square,sqrt,exp,log,sin,cos (default: all; + and * always)", listFlag)
    .option("--save <file>", "write the chosen formula there, for skerry predict and skerry export")
    .option("--json", "print the result as one line of JSON")
    .addHelpText(
      "after",
      examples(
        "skerry fit planets.csv --target period --save kepler.json",
        "skerry fit sales.csv --target revenue --seconds 60 --max-size 20 --functions +,-,*,/,log",
      ),
    )
    .action(async (table, flags) => (await import("../commands/fit.ts")).fitCommand(table, flags));
  addWatchFlags(addPlacementFlags(fit));

  skerry
    .command("predict")
    .summary("print a saved formula's prediction for each row of a table")
    .argument("<model>", "a file from skerry fit --save")
    .argument("<table>", "with the columns that the formula reads, in any order")
    .addHelpText("after", examples("skerry predict kepler.json asteroids.csv > periods.csv"))
    .action(async (model, table) => (await import("../commands/predict.ts")).predictCommand(model, table));

  skerry
    .command("export")
    .summary("print a saved formula as JavaScript, Python or LaTeX")
    .argument("<model>", "a file from skerry fit --save")
    .requiredOption("--to <language>", "js, python or latex")
    .addHelpText("after", examples("skerry export kepler.json --to python > kepler.py"))
    .action(async (model, { to }) => (await import("../commands/export.ts")).exportCommand(model, to));
}
