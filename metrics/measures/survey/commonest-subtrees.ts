import { z } from "zod";
import { parseOptions, wholeNumber } from "../../../core/parts/options.ts";
import type { Problem } from "../../../core/problem.ts";
import { Forest } from "../../../core/program/forest.ts";
import { HARD_LIMITS } from "../../../core/program/limits.ts";
import { addProgram, Program } from "../../../core/program/program.ts";
import { subtreesOf } from "./occurrences.ts";

const options = z.strictObject({
  /** How many to list. @default 10 */
  top: wholeNumber(1, 1_000_000).default(10),
  /** The fewest nodes in a listed subtree. @default 2 */
  minSize: wholeNumber(1, HARD_LIMITS.maxSize).default(2),
});

export interface SubtreeFrequency {
  readonly subtree: Program;
  /** The positions at which it stands, over all the programs. */
  readonly count: number;
}

/** Tackett's subtree frequencies in a population such as `result.population()`: commonest first, then largest. */
export function commonestSubtrees(
  { primitives }: Problem,
  individuals: Iterable<{ readonly program: Program | string }>,
  given: z.input<typeof options> = {},
): SubtreeFrequency[] {
  const { top, minSize } = parseOptions("commonestSubtrees", options, given);
  const forest = new Forest(primitives);
  const roots = Int32Array.from(individuals, ({ program }) => addProgram(forest, program));
  const { nodes, occurrences } = subtreesOf(forest, roots);
  const commonest = nodes
    .filter((node) => forest.size(node) >= minSize)
    .sort((a, b) => occurrences[b] - occurrences[a] || forest.size(b) - forest.size(a) || a - b)
    .slice(0, top);
  return Program.detach(forest, commonest).map((subtree, rank) => ({ subtree, count: occurrences[commonest[rank]] }));
}
