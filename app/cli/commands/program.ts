import { text } from "node:stream/consumers";
import { z } from "zod";
import { seedSchema } from "../../../actors/experiment/experiment.ts";
import { score } from "../../../core/evaluation/scorer.ts";
import { parseOptions } from "../../../core/parts/options.ts";
import { toSource } from "../../../problems/export/to-source.ts";
import { experimentNamed, type ProblemFlags } from "../flags/problem.ts";
import { print } from "../output/standard-output.ts";

const programFrom = async (given: string): Promise<string> => (given === "-" ? text(process.stdin) : given);

export async function scoreCommand(
  argument: string,
  program: string,
  flags: ProblemFlags & { seed?: number },
): Promise<void> {
  const { problem, seed: ownSeed } = await experimentNamed(argument, flags);
  const { seed } = parseOptions("score", z.object({ seed: seedSchema.optional() }), { seed: flags.seed ?? ownSeed });
  const fitness = await score(problem, await programFrom(program), seed);
  await print([`${Number.isFinite(fitness) ? fitness : "invalid"}\n`]);
}

export async function sourceCommand(argument: string, program: string, flags: ProblemFlags): Promise<void> {
  const { problem } = await experimentNamed(argument, flags);
  await print([await toSource(problem, await programFrom(program))]);
}
