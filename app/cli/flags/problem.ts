import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import type { Experiment } from "../../../actors/experiment/experiment.ts";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { defaultsOf } from "../../../core/parts/options.ts";
import type { Problem } from "../../../core/problem.ts";
import { ant, multiplexer, parity, regression } from "../../../parts.ts";
import { loadExperiment } from "../../../platform/node/experiment-module.ts";
import { parseTrail } from "../../../problems/ant/trail.ts";
import { FUNCTION_NAMES } from "../../../problems/regression/functions/index.ts";
import { namesAmong, refuseFlags } from "./choices.ts";
import { blaming, flagGroup, type GivenIn, namesIn, number, optionsFrom, text } from "./flag.ts";
import { choicesOf } from "./parts.ts";
import { columnFlags, fileFlags } from "./table-flags.ts";

const MAX_TRAIL_BYTES = 8_000_000;

const antFlags = flagGroup({
  heading: "The ant",
  calls: ["ant"],
  defaults: defaultsOf(ant.schema),
  flags: {
    steps: { ...number, help: "its budget of moves and turns" },
    trail: { ...text("<file>"), help: "a picture of # and .", default: "Santa Fe" },
  },
});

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

const NAMED: Readonly<Record<string, () => Problem>> = {
  ...choicesOf<Problem>("problem"),
  mux6: () => multiplexer({ addressBits: 2 }),
  mux11: () => multiplexer({ addressBits: 3 }),
  mux20: () => multiplexer({ addressBits: 4 }),
};

export const PROBLEM_NAMES = [...Object.keys(NAMED), "parityN"].join(", ");

/** The experiment that the command's argument names: a built-in problem, a table or a module. */
export async function experimentNamed(argument: string, flags: ProblemFlags): Promise<Experiment> {
  const name = argument.toLowerCase();
  const bits = /^parity(\d+)$/.exec(name)?.[1];
  const isBuiltIn = bits !== undefined || Object.hasOwn(NAMED, name);
  const isModule = /\.[cm]?[jt]s$/.test(name);
  if (!isBuiltIn && !existsSync(argument)) {
    const cause = /[./\\]/.test(name) ? `there is no file ${argument}` : `unknown problem "${argument}"`;
    throw new InputError(`${cause}; name one of ${PROBLEM_NAMES}, a table or an experiment module`);
  }
  if (name !== "ant") refuseFlags(flags, namesIn(antFlags), "is only for the ant");
  if (isBuiltIn || isModule) refuseFlags(flags, namesIn(tableFlags), "is only for a table");

  if (isModule) return loadExperiment(argument);
  if (!isBuiltIn) return { problem: await tableProblem(argument, flags) };
  if (bits) return { problem: blaming("the N of parityN", () => parity({ bits: Number(bits) })) };
  if (name !== "ant") return { problem: NAMED[name]() };
  const trail = flags.trail === undefined ? undefined : await readTrail(flags.trail);
  return { problem: ant({ ...optionsFrom(antFlags, flags), trail }) };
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
  const { loadTrainingData } = await import("./table.ts");
  const { inputs, target } = await loadTrainingData(path, flags);
  return regression({ inputs, target, functions: flags.functions, constants: flags.constants });
}
