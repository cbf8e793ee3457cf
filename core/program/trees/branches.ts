// Several trees are one tree of a typed set. Each branch has its own copy of the primitives, over its own copy of the
// types, so whatever keeps types keeps branches apart, and a subtree says by itself which branch it belongs to.

import { InputError } from "../../input-error.ts";
import { type Layout, MAX_ARITY, type Primitive, PrimitiveSet } from "../primitives.ts";
import { UNTYPED } from "../type-system.ts";

/** One of a program's trees. */
export interface Branch {
  readonly name: string;
  /** What an error message calls it, such as `trees.steer`. */
  readonly field: string;
  /** In a typed set. */
  readonly returns?: string;
  /** Makes it the body of a defined function: its arguments' types, which in an untyped set are undefined. */
  readonly takes?: readonly (string | undefined)[];
  /** The names of the primitives and defined functions that it may hold. @default see `usableIn` */
  readonly uses?: readonly string[];
}

export interface Branching {
  readonly definitions: readonly Branch[];
  readonly results: readonly Branch[];
  readonly named: boolean;
  readonly maxExpandedSize?: number;
}

export const TUPLE = "trees";
const MAX_EXPANDED_SIZE = 10_000;

function refuse({ field }: Branch, complaint: string): never {
  throw new InputError(`${field} ${complaint}`);
}

/** The set whose programs are `(trees body… result…)`. */
export function branchedSet(primitives: readonly Primitive[], branching: Branching): PrimitiveSet {
  const { definitions, results, named, maxExpandedSize = MAX_EXPANDED_SIZE } = branching;
  const branches = [...definitions, ...results];
  if (branches.length > MAX_ARITY)
    refuse(branches[MAX_ARITY], `is one too many: a program has at most ${MAX_ARITY} trees and defined functions`);
  for (const [index, branch] of branches.entries()) checkName(branch, branches.slice(0, index), primitives);
  if (primitives.some(({ name, arity }) => name === TUPLE && arity > 0))
    throw new InputError(`the function "${TUPLE}" has the name of the root that holds several trees: rename it`);

  const calls = definitions.map(({ name, takes = [], returns }, calls): Primitive => {
    return { name, arity: takes.length, takes: takes.map((type) => type ?? UNTYPED), returns, calls };
  });
  const contents = branches.map((branch, index) =>
    fitting(branch, [...usableIn(branch, primitives, calls, index), ...argumentsOf(branch, primitives)]),
  );
  const used = new Set(contents.flat());
  const unused = [...primitives, ...calls].find((primitive) => !used.has(primitive));
  if (unused) throw new InputError(`"${unused.name}" has no place in any tree: look at its types, and at each "uses"`);

  const within = (type: string | undefined, { name }: Branch): string => `${type ?? UNTYPED} in ${name}`;
  const copies = branches.flatMap((branch, index) =>
    contents[index].map((primitive) => ({
      ...primitive,
      takes: takenBy(primitive).map((type) => within(type, branch)),
      returns: within(primitive.returns, branch),
      branch: index,
    })),
  );
  const takes = branches.map((branch) => within(branch.returns, branch));
  const root = { name: TUPLE, arity: branches.length, takes, returns: TUPLE, tuple: true, branch: branches.length };
  const names = branches.map(({ name }) => name);
  const layout: Layout = { branches: names, definitions: definitions.length, named, maxExpandedSize };
  return new PrimitiveSet([...copies, root], TUPLE, layout);
}

function checkName(branch: Branch, earlier: readonly Branch[], primitives: readonly Primitive[]): void {
  const twin = earlier.find(({ name }) => name === branch.name);
  if (twin) refuse(twin, "has the name of another tree or defined function");
  if (branch.takes && [TUPLE, ...primitives.map(({ name }) => name)].includes(branch.name))
    refuse(branch, "has the name of a primitive");
}

/** As Koza has it, a function that takes arguments sees no terminals, and may call only those defined before it. */
function usableIn(
  branch: Branch,
  primitives: readonly Primitive[],
  calls: readonly Primitive[],
  index: number,
): Primitive[] {
  const { uses, takes = [] } = branch;
  const earlier = calls.slice(0, index);
  if (!uses) return [...primitives.filter(({ arity, draw }) => takes.length === 0 || arity > 0 || draw), ...earlier];
  const usable = [...primitives, ...earlier].filter(({ name }) => uses.includes(name));
  const known = [...usable, ...argumentsOf(branch, primitives)].map(({ name }) => name);
  const unknown = uses.find((name) => !known.includes(name));
  if (unknown === undefined) return usable;
  return refuse(
    branch,
    calls.some(({ name }) => name === unknown)
      ? `uses "${unknown}", but there is no recursion: a function may call only those that are defined before it`
      : `uses "${unknown}", which is no primitive, kind of constant or defined function`,
  );
}

function argumentsOf(branch: Branch, primitives: readonly Primitive[]): Primitive[] {
  return (branch.takes ?? []).map((returns, argument) => {
    const name = `arg${argument}`;
    if (branch.uses?.includes(name) && primitives.some((other) => other.name === name && other.arity === 0))
      refuse(branch, `uses the terminal "${name}", which has the name of one of its arguments`);
    return { name, arity: 0, returns, argument };
  });
}

const takenBy = ({ arity, takes }: Primitive): readonly string[] => takes ?? Array(arity).fill(UNTYPED);
const givenBy = ({ returns }: Pick<Primitive, "returns">): string => returns ?? UNTYPED;

/** Those that can occur in the branch: their arguments can be built, and their result is asked for. */
function fitting(branch: Branch, usable: readonly Primitive[]): Primitive[] {
  const built = new Set<string>();
  const canBuild = (primitive: Primitive): boolean => takenBy(primitive).every((type) => built.has(type));
  for (let before = -1; built.size > before; ) {
    before = built.size;
    for (const primitive of usable) if (canBuild(primitive)) built.add(givenBy(primitive));
  }
  if (!built.has(givenBy(branch))) {
    const what = branch.returns === undefined ? "a tree" : `a tree of the type "${branch.returns}"`;
    refuse(branch, `cannot make ${what} from what it may hold: list a terminal that it needs in its "uses"`);
  }
  const buildable = usable.filter(canBuild);
  const asked = new Set([givenBy(branch)]);
  for (const type of asked)
    for (const primitive of buildable)
      if (givenBy(primitive) === type) for (const taken of takenBy(primitive)) asked.add(taken);
  const idle = usable.find((primitive) => primitive.argument !== undefined && !asked.has(givenBy(primitive)));
  if (idle) refuse(branch, `takes the type "${idle.returns}", which nothing in its body can use`);
  return buildable.filter((primitive) => asked.has(givenBy(primitive)));
}
