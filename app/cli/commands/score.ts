import { text } from "node:stream/consumers";
import { z } from "zod";
import { seedSchema } from "../../../actors/experiment/experiment.ts";
import { score } from "../../../core/evaluation/scorer.ts";
import { parseOptions } from "../../../core/parts/options.ts";
import { experimentNamed, type ProblemFlags } from "../flags/problem.ts";
import { print } from "../output/standard-output.ts";

export async function scoreCommand(
  argument: string,
  program: string,
  flags: ProblemFlags & { seed?: number },
): Promise<void> {
  const { problem, seed: ownSeed } = await experimentNamed(argument, flags);
  const { seed } = parseOptions("score", z.object({ seed: seedSchema.optional() }), { seed: flags.seed ?? ownSeed });
  const fitness = await score(problem, program === "-" ? await text(process.stdin) : program, seed);
  await print([`${Number.isFinite(fitness) ? fitness : "invalid"}\n`]);
}
