import fc from "fast-check";
import { z } from "zod";
import type { Constant } from "../../core/program/constants.ts";
import { type Primitive, PrimitiveSet } from "../../core/program/primitives.ts";
import { type Branch, branchedSet } from "../../core/program/trees/branches.ts";
import type { Random } from "../../core/random.ts";
import type { LawOptions } from "./verdict.ts";

const FUNCTION_NAMES = "fghijklmn";
const TERMINAL_NAMES = "xyzuvw";
const TYPE_NAMES = "ABC";

/** Types by number, the root type being 0. */
type Signature = { readonly takes: readonly number[]; readonly returns: number };

/** Quarters are short to read. */
const draw = (random: Random): number => (random.int(17) - 8) / 4;

/** Values whose text is easily mistaken for something else. */
const AWKWARD: readonly Constant[] = ["x", "", 'a "b" (c)', "1", 1, true, null, [1, ["\n"]], { "a b": "é" }];

/** Random constants: the type of the numeric kind, and perhaps of a second kind that holds any JSON value. */
type Kinds = readonly number[];

/**
 * A chain of functions leads from the root type through each other one, and the last type has a terminal. So every
 * type is reached and can end, though a shallow program may not exist.
 */
function backbone(types: number): Signature[] {
  const links = Array.from({ length: types - 1 }, (_, type) => ({ takes: [type + 1], returns: type }));
  return [...links, { takes: [], returns: types - 1 }];
}

function setOf(types: number, signatures: readonly Signature[], kinds: Kinds, branches: number): PrimitiveSet {
  const typed = ({ takes, returns }: Signature): Partial<Primitive> =>
    types > 1 ? { takes: takes.map((type) => TYPE_NAMES[type % types]), returns: TYPE_NAMES[returns % types] } : {};
  const named = (names: string, isFunction: boolean): Primitive[] =>
    [...backbone(types), ...signatures]
      .filter(({ takes }) => takes.length > 0 === isFunction)
      .map((signature, index) => ({ name: names[index], arity: signature.takes.length, ...typed(signature) }));
  const draws = [
    { name: "constant", draw },
    { name: "value", draw: (random: Random) => random.pick(AWKWARD), json: true },
  ];
  const constants = kinds.map((returns, kind) => ({ ...draws[kind], arity: 0, ...typed({ takes: [], returns }) }));
  const primitives = [...named(FUNCTION_NAMES, true), ...named(TERMINAL_NAMES, false), ...constants];
  const returns = types > 1 ? TYPE_NAMES[0] : undefined;
  if (branches === 1) return new PrimitiveSet(primitives, returns);
  const branch = (name: string): Branch => ({ name, field: name, returns });
  const uses = primitives.map(({ name }) => name);
  const definitions = [
    { ...branch("adf0"), takes: [returns], uses },
    { ...branch("adf1"), takes: [], uses: [...uses, "adf0"] },
  ].slice(0, branches - 2);
  return branchedSet(primitives, { definitions, results: [branch("first"), branch("second")], named: true });
}

export interface SetOptions {
  readonly typed?: boolean;
  readonly constants?: boolean;
  /** Gives each set two kinds of constant, one of which holds strings and other JSON values. @default false */
  readonly kinds?: boolean;
  /** Gives each program two trees, and up to two defined functions. @default false */
  readonly trees?: boolean;
}

/**
 * Small sets, with functions f, g, … of up to four arguments, terminals x, y, … and types A, B and C.
 * By default some are typed and some have numbers as constants. They shrink toward one function and one terminal.
 */
export function primitiveSets({
  typed,
  constants,
  kinds = false,
  trees = false,
}: SetOptions = {}): fc.Arbitrary<PrimitiveSet> {
  const type = fc.nat(TYPE_NAMES.length - 1);
  const signatures = (minArity: number, maxArity: number, minLength: number): fc.Arbitrary<Signature[]> =>
    fc.array(fc.record({ takes: fc.array(type, { minLength: minArity, maxLength: maxArity }), returns: type }), {
      minLength,
      maxLength: 5,
    });
  const typeCounts = typed === undefined ? [1, 1, 2, 3] : typed ? [2, 3] : [1];
  const [minLength, maxLength] = kinds ? [2, 2] : [constants ? 1 : 0, constants === false ? 0 : 1];
  const drawn = fc.array(type, { minLength, maxLength });
  const branches = trees ? fc.integer({ min: 2, max: 4 }) : fc.constant(1);
  return fc
    .tuple(fc.constantFrom(...typeCounts), signatures(1, 4, 1), signatures(0, 0, 0), drawn, branches)
    .map(([types, functions, terminals, drawn, count]) => setOf(types, [...functions, ...terminals], drawn, count));
}

export interface ProgramLawOptions extends LawOptions {
  /** For a part that works only with certain primitives. @default `primitiveSets()` */
  readonly primitives?: PrimitiveSet | fc.Arbitrary<PrimitiveSet>;
}

/** `overPrimitives` has read it by the time that the other options are checked. */
export const PRIMITIVES_OPTION = { primitives: z.unknown().optional() };

/** Examples that have a set of primitives, and fields that are made from it. */
export function overPrimitives<Fields extends object>(
  { primitives = primitiveSets() }: ProgramLawOptions,
  fields: (primitives: PrimitiveSet) => fc.Arbitrary<Fields>,
): fc.Arbitrary<{ readonly primitives: PrimitiveSet } & Fields> {
  const sets = "chain" in primitives ? primitives : fc.constant(primitives);
  return sets.chain((set) => fields(set).map((made) => ({ primitives: set, ...made })));
}
