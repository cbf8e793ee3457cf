import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import type { Experiment } from "../../../actors/experiment/experiment.ts";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { defaultsOf } from "../../../core/parts/options.ts";
import type { Problem } from "../../../core/problem.ts";
import { regression } from "../../../parts.ts";
import { loadExperiment } from "../../../platform/node/experiment-module.ts";
import { startThreadsEarly } from "../../../platform/threads/thread-pool.ts";
import { parseTrail } from "../../../problems/ant/trail.ts";
import { FUNCTION_NAMES } from "../../../problems/regression/functions/index.ts";
import { antFlags, builtInProblem, PROBLEM_NAMES } from "./built-in-problem.ts";
import { namesAmong, refuseFlags } from "./choices.ts";
import { settingFlags, withSettings } from "./experiment.ts";
import { flagGroup, type GivenIn, namesIn } from "./flag.ts";
import { columnFlags, fileFlags } from "./tables/table-flags.ts";

const MAX_TRAIL_BYTES = 8_000_000;

const tableFlags = flagGroup({
  heading: "A table",
  calls: ["regression"],
  defaults: defaultsOf(regression.schema),
  flags: {
    ...columnFlags.flags,
    ...fileFlags.flags,
    functions: { ...namesAmong("function", FUNCTION_NAMES), help: "any of" },
    constants: { help: "allow random constants from -1 to 1" },
  },
});

export const problemFlags = [antFlags, tableFlags] as const;
export type ProblemFlags = GivenIn<typeof problemFlags>;

export const experimentFlags = [...problemFlags, ...settingFlags] as const;
export type ExperimentFlags = GivenIn<typeof experimentFlags>;

/** The experiment that the command's argument names: a built-in problem, a table or a module. */
export async function experimentNamed(
  argument: string,
  flags: ProblemFlags & { readonly threads?: number },
): Promise<Experiment> {
  const name = argument.toLowerCase();
  const builtIn = builtInProblem(name);
  const isModule = /\.[cm]?[jt]s$/.test(name);
  if (!builtIn && !existsSync(argument)) {
    const cause = /[./\\]/.test(name) ? `there is no file ${argument}` : `unknown problem "${argument}"`;
    throw new InputError(`${cause}; name one of ${PROBLEM_NAMES}, a table or an experiment module`);
  }
  if (name !== "ant") refuseFlags(flags, namesIn(antFlags), "is only for the ant");
  if (builtIn || isModule) refuseFlags(flags, namesIn(tableFlags), "is only for a table");

  if (isModule) {
    if (flags.threads && flags.threads > 1) startThreadsEarly(flags.threads);
    return loadExperiment(argument);
  }
  if (!builtIn) return { problem: await tableProblem(argument, flags) };
  const trail = flags.trail === undefined ? undefined : await readTrail(flags.trail);
  return { problem: builtIn({ steps: flags.steps, trail }) };
}

/** The experiment that the argument names, with the flags laid over it. */
export async function experimentFrom(argument: string, flags: ExperimentFlags): Promise<Experiment> {
  return withSettings(await experimentNamed(argument, flags), flags);
}

async function readTrail(path: string): Promise<string> {
  let picture: string;
  try {
    if ((await stat(path)).size > MAX_TRAIL_BYTES) throw new Error("it is too large to be one");
    picture = await readFile(path, "utf8");
  } catch (cause) {
    throw new InputError(`cannot read the trail ${path}: ${messageOf(cause)}`, { cause });
  }
  parseTrail(picture, path);
  return picture;
}

async function tableProblem(path: string, flags: ProblemFlags): Promise<Problem> {
  const { loadTrainingData } = await import("./tables/table.ts");
  const { inputs, target } = await loadTrainingData(path, flags);
  return regression({ inputs, target, functions: flags.functions, constants: flags.constants });
}
