import { text } from "node:stream/consumers";
import { toSource } from "../../../problems/export/to-source.ts";
import { experimentNamed, type ProblemFlags } from "../flags/problem.ts";
import { print } from "../output/standard-output.ts";

export async function sourceCommand(argument: string, program: string, flags: ProblemFlags): Promise<void> {
  const { problem } = await experimentNamed(argument, flags);
  await print([await toSource(problem, program === "-" ? await text(process.stdin) : program)]);
}
