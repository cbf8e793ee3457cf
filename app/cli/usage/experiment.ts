import type { Command } from "commander";
import type { ProblemFlags } from "./problem.ts";
import { listFlag, numberFlag, pairFlag } from "./values.ts";

export interface ModelFlags {
  readonly model?: string;
  readonly islands?: number;
  readonly topology?: string;
  readonly migrateEvery?: number;
  readonly migrationRate?: number;
  readonly migrationLag?: number;
  readonly send?: string;
  readonly replace?: string;
  readonly migrateWhenFalling?: string;
  readonly grid?: [number, number];
  readonly blocks?: number;
  readonly neighborhood?: string;
  readonly replacement?: string;
}

export interface ExperimentFlags extends ProblemFlags, ModelFlags {
  readonly preset?: string;
  readonly population?: number;
  readonly generations?: number;
  readonly seed?: number;
  readonly runs?: number;
  readonly earlyStop: boolean;
  readonly selection?: string;
  readonly tournament?: number;
  readonly crossover?: number;
  readonly mutation?: number;
  readonly crossoverKind?: string[];
  readonly mutationKind?: string[];
  readonly elite?: number;
  readonly maxDepth?: number;
  readonly maxSize?: number;
  readonly initialDepth?: [number, number];
  readonly measures?: string[];
  readonly schema?: string[];
}

export function addExperimentFlags(command: Command): Command {
  return command
    .optionsGroup("The run (defaults are the folino preset's):")
    .option("--preset <name>", "folino or burke: the settings of either paper")
    .option("--model <name>", "panmictic, islands or cellular (default: islands; burke: panmictic)")
    .option("--population <n>", "individuals in all (default: ant 1000, quartic 250, else 500)", numberFlag)
    .option("--generations <n>", "generations after the initial one (default: 200)", numberFlag)
    .option("--seed <n>", "fixes the result (default: drawn, and printed)", numberFlag)
    .option("--runs <n>", "repeat with the seeds n, n+1, …", numberFlag)
    .option("--no-early-stop", "go on after fitness 0")
    .option(
      "--measures <list>",
      "papers, all, none, or names such as genotypes,phenotypicEntropy (default: papers)",
      listFlag,
    )
    .option(
      "--schema <pattern>",
      'also count the programs that contain this, with _ for any subtree, as in "(progn2 move _)"; may be repeated',
      (pattern: string, earlier: string[] = []) => [...earlier, pattern],
    )
    .optionsGroup("Breeding:")
    .option(
      "--selection <name>",
      "tournament (default), fittest (default on a grid), lexicase, epsilon-lexicase, double-tournament, " +
        "lexicographic-parsimony, nsga2, sharing, implicit-sharing, negative-correlation, root-quartic, " +
        "case-weighting, pygmies, focus, incest-prevention or crowding; options follow as in sharing:radius=2",
    )
    .option("--tournament <n>", "tournament size (default: 10)", numberFlag)
    .option("--crossover <p>", "crossover rate (default: 0.95)", numberFlag)
    .option("--mutation <p>", "mutation rate (default: 0.001)", numberFlag)
    .option(
      "--crossover-kind <list>",
      "subtree (default), one-point, size-fair, or a mix: subtree:3,one-point",
      listFlag,
    )
    .option(
      "--mutation-kind <list>",
      "subtree (default), point, hoist, shrink, constant, or a mix: point:3,hoist",
      listFlag,
    )
    .option("--elite <n>", "best individuals kept in each deme (default: 1)", numberFlag)
    .option("--max-depth <n>", "depth limit (default: 17)", numberFlag)
    .option("--max-size <n>", "limit on a program's nodes (default: 1000000)", numberFlag)
    .option("--initial-depth <a-b>", "depths of generation 0 (default: 2-6)", pairFlag(/^(\d+)(?:[-–](\d+))?$/, "2-6"))
    .optionsGroup("Islands:")
    .option("--islands <n>", "how many (default: 5)", numberFlag)
    .option(
      "--topology <name>",
      "random (default), ring, two-way-ring, star, complete, torus, hypercube, small-world, or edges such as 0:1,1:2",
    )
    .option("--migrate-every <n>", "generations between migrations (default: 10)", numberFlag)
    .option("--migration-rate <p>", "the share of a deme that it sends (default: 0.1)", numberFlag)
    .option("--migration-lag <n>", "generations that migrants are on their way (default: 0)", numberFlag)
    .option("--send <who>", "best (default), random, tournament or most-distant")
    .option("--replace <whom>", "worst (default), random or most-similar")
    .option("--migrate-when-falling <measure>", "send only when the deme's own measure has fallen")
    .optionsGroup("Grids:")
    .option(
      "--grid <WxH>",
      "the torus (default: the squarest); with --model islands, each island's",
      pairFlag(/^(\d+)\s*[x×]\s*(\d+)$/i, "40x25"),
    )
    .option("--blocks <n>", "actors that share the grid (default: one a thread or worker)", numberFlag)
    .option("--neighborhood <name>", "moore (default) or von-neumann")
    .option("--replacement <name>", "direct (default), greedy or probabilistic");
}
