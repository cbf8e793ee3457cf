import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import type { Experiment } from "../../../actors/experiment/experiment.ts";
import { InputError, messageOf } from "../../../core/input-error.ts";
import type { Problem } from "../../../core/problem.ts";
import { ant, koza1, multiplexer, parity, quartic, regression } from "../../../parts.ts";
import { loadExperiment } from "../../../platform/node/experiment-module.ts";
import { parseTrail } from "../../../problems/ant/trail.ts";
import { FUNCTION_NAMES } from "../../../problems/regression/functions/index.ts";
import type { ProblemFlags } from "../usage/problem.ts";
import { chooseName, refuseFlags } from "./choices.ts";

const MAX_TRAIL_BYTES = 8_000_000;

const NAMED: Readonly<Record<string, () => Problem>> = {
  mux6: () => multiplexer({ addressBits: 2 }),
  mux11: () => multiplexer({ addressBits: 3 }),
  mux20: () => multiplexer({ addressBits: 4 }),
  quartic,
  koza1,
};

/** The experiment that the command's argument names: a built-in problem, a table or a module. */
export async function experimentNamed(argument: string, flags: ProblemFlags): Promise<Experiment> {
  const name = argument.toLowerCase();
  const bits = /^parity(\d+)$/.exec(name)?.[1];
  const isBuiltIn = name === "ant" || bits !== undefined || Object.hasOwn(NAMED, name);
  const isModule = /\.[cm]?[jt]s$/.test(name);
  if (!isBuiltIn && !existsSync(argument)) {
    const known = ["ant", "parityN", ...Object.keys(NAMED)].join(", ");
    const cause = /[./\\]/.test(name) ? `there is no file ${argument}` : `unknown problem "${argument}"`;
    throw new InputError(`${cause}; name one of ${known}, a table or an experiment module`);
  }
  if (name !== "ant") refuseFlags(flags, ["steps", "trail"], "is only for the ant");
  if (isBuiltIn || isModule) refuseFlags(flags, ["target", "functions", "constants"], "is only for a table");

  if (isModule) return loadExperiment(argument);
  if (!isBuiltIn) return { problem: await tableProblem(argument, flags) };
  if (name === "ant")
    return {
      problem: ant({ steps: flags.steps, trail: flags.trail === undefined ? undefined : await readTrail(flags.trail) }),
    };
  return { problem: bits === undefined ? NAMED[name]() : parity({ bits: Number(bits) }) };
}

async function readTrail(path: string): Promise<string> {
  let text: string;
  try {
    if ((await stat(path)).size > MAX_TRAIL_BYTES) throw new Error("it is too large to be one");
    text = await readFile(path, "utf8");
  } catch (cause) {
    throw new InputError(`cannot read the trail ${path}: ${messageOf(cause)}`, { cause });
  }
  parseTrail(text, path);
  return text;
}

async function tableProblem(path: string, flags: ProblemFlags): Promise<Problem> {
  const functions = flags.functions?.map((name) => chooseName("function", name, FUNCTION_NAMES));
  const { loadTrainingData } = await import("./table.ts");
  const { inputs, target } = await loadTrainingData(path, flags.target);
  return regression({ inputs, target, functions, constants: flags.constants });
}
