import fc from "fast-check";
import { z } from "zod";
import { isProgramNumber } from "../../core/objectives/objectives.ts";
import { oneOf } from "../../core/parts/options.ts";
import { DIRECTIONS, type Direction } from "../../core/population/columns.ts";
import { Forest, type Node } from "../../core/program/forest.ts";
import type { PrimitiveSet } from "../../core/program/primitives.ts";
import type { Program } from "../../core/program/program.ts";
import type { Census } from "../../metrics/measure.ts";
import { added } from "./forests.ts";
import { type ProgramOptions, programs } from "./programs.ts";

/** An individual outside any forest. */
export interface Member {
  readonly program: Program;
  /** As the engine has it: infinite if invalid, and negative where a problem maximizes. */
  readonly fitness: number;
  readonly errors: readonly number[];
  readonly numbers?: readonly { readonly name: string; readonly direction?: Direction; readonly value: number }[];
}

/** As in `defineProblem`. The individuals then have these columns. */
export interface NumberOptions {
  readonly objectives?: Readonly<Record<string, Direction>>;
  readonly descriptors?: readonly string[];
}

export const NUMBER_OPTIONS = {
  objectives: z.record(z.string(), oneOf(DIRECTIONS)).optional(),
  descriptors: z.array(z.string()).optional(),
};

/** The first objective is the fitness, and the other numbers are the errors in turn, so that they too have ties. */
function withNumbers(member: Member, { objectives = {}, descriptors = [] }: NumberOptions): Member {
  const { program, fitness, errors } = member;
  const numbers = [...new Set([...Object.keys(objectives), ...descriptors])].map((name, index) => {
    const direction = objectives[name];
    const own = isProgramNumber(name) ? program[name] : errors[index % CASES];
    const first = direction === "maximize" ? 0 - fitness : fitness;
    return { name, direction, value: Number.isFinite(fitness) ? (direction && index === 0 ? first : own) : Number.NaN };
  });
  return numbers.length > 0 ? { ...member, numbers } : member;
}

export interface PopulationOptions extends ProgramOptions, NumberOptions {
  /** @default 1 */
  readonly minSize?: number;
  /** @default 12 */
  readonly maxSize?: number;
}

const CASES = 3;
const BEST_WHEN_MAXIMIZING = -10;

/** Ties and solved cases are common, and tenths show any sum that depends on its order. */
const errors = fc.oneof(
  { arbitrary: fc.nat(2), weight: 14 },
  { arbitrary: fc.nat(99).map((tenths) => tenths / 10), weight: 15 },
  { arbitrary: fc.constant(Number.POSITIVE_INFINITY), weight: 1 },
);

/** Individuals, some of them equal. Equal programs behave alike, as they do in a run. */
export function members(primitives: PrimitiveSet, options: PopulationOptions = {}): fc.Arbitrary<Member[]> {
  const { minSize = 1, maxSize = Math.max(12, minSize), objectives, descriptors, ...shape } = options;
  const { types } = primitives;
  const draft = fc.record({
    program: programs(primitives, { maxDepth: Math.max(4, types.shallowest(types.root)), ...shape }),
    errors: fc.tuple(...Array<typeof errors>(CASES).fill(errors)),
    copiesLast: fc.constantFrom(false, false, false, true),
  });
  const drafts = fc.array(draft, { minLength: minSize, maxLength: maxSize, size: "max" });
  return fc.tuple(drafts, fc.constantFrom(0, 0, BEST_WHEN_MAXIMIZING)).map(([list, best]) => {
    const known = new Map<string, Member>();
    let last: Member | undefined;
    return list.map(({ program, errors, copiesLast }) => {
      const fitness = errors.reduce((sum, error) => sum + error, best);
      last =
        (copiesLast && last) ||
        known.get(String(program)) ||
        withNumbers({ program, fitness, errors }, { objectives, descriptors });
      known.set(String(last.program), last);
      return last;
    });
  });
}

/** The individuals at some places of a deme, or all of them, as the actor that holds them would see them. */
export function censusOf(
  forest: Forest,
  deme: readonly Member[],
  places: ArrayLike<number> = Array.from(deme.keys()),
): Census {
  // Neighbours descend from one founder, so that ancestors and tags are both shared and not.
  const ancestors = Int32Array.from(places, (place) => place >> 1);
  const roots = Int32Array.from(places, (place) => added(forest, deme[place].program, place >> 1));
  const keyOf = (root: Node): string => `${forest.hashLow(root)} ${forest.hashHigh(root)}`;
  let rows: Map<string, Float64Array> | undefined;
  const rowsOf = (asked: ArrayLike<Node>): Float64Array[] => {
    rows ??= new Map(deme.map(({ program, errors }) => [keyOf(added(forest, program)), Float64Array.from(errors)]));
    return Array.from(asked, (root) => rows?.get(keyOf(root)) ?? new Float64Array(CASES).fill(1));
  };
  const fitness = Float64Array.from(places, (place) => deme[place].fitness);
  const cases = { errors: rowsOf, outputs: rowsOf };
  const columns = deme[0]?.numbers?.map(({ name, direction }, index) => ({
    name,
    direction,
    width: 1,
    values: Float64Array.from(places, (place) => deme[place].numbers?.[index].value ?? Number.NaN),
  }));
  return { forest, roots, fitness, columns, ancestors, cases, seed: 1, generation: 1, deme: 0, first: places[0] };
}

/** Small populations with fitness, per-case errors and ancestors, fit for a selection or a measure. */
export function populations(primitives: PrimitiveSet, options?: PopulationOptions): fc.Arbitrary<Census> {
  return members(primitives, options).map((deme) =>
    Object.defineProperty(censusOf(new Forest(primitives), deme), fc.toStringMethod, {
      value: () => `[${deme.map(({ program, fitness }) => `${program}: ${fitness}`).join(", ")}]`,
    }),
  );
}
