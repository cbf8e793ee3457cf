import { z } from "zod";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { definePart } from "../../../core/parts/part.ts";
import { constantText } from "../../../core/program/constants.ts";
import { Forest, type Node } from "../../../core/program/forest.ts";
import { NodeMemo } from "../../../core/program/node-memo.ts";
import { type Primitive, PrimitiveSet } from "../../../core/program/primitives.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { defineMeasure } from "../../measure.ts";

/** A program in which one more terminal, the wildcard, stands for any subtree. It has a forest of its own. */
interface Schema {
  readonly forest: Forest;
  readonly root: Node;
  readonly wildcard: number;
}

/** The same for a primitive's copies in each of several trees. */
const labelOf = ({ name, arity, draw }: Primitive): string => `${draw ? "constant" : arity} ${name}`;

export function parseSchema(primitives: PrimitiveSet, pattern: string): Schema {
  let wildcard = "_";
  while (primitives.terminalNamed(wildcard) !== undefined) wildcard += "_";
  // Without their types, so that the wildcard fits anywhere.
  const byLabel = new Map(
    primitives.all.map(({ name, arity, draw, json }) => [labelOf({ name, arity, draw }), { name, arity, draw, json }]),
  );
  const untyped = [...byLabel.values()];
  const forest = new Forest(new PrimitiveSet([...untyped, { name: wildcard, arity: 0 }]));
  try {
    return { forest, root: parseInto(forest, pattern), wildcard: untyped.length };
  } catch (cause) {
    throw new InputError(`cannot read the schema, in which ${wildcard} is any subtree: ${messageOf(cause)}`, { cause });
  }
}

/** Tells whether a program matches the schema at its root or, unless `rooted`, anywhere. */
function matcher(forest: Forest, schema: Schema, rooted: boolean): (root: Node) => boolean {
  const known = new NodeMemo(forest);
  const symbols = new Map(schema.forest.primitives.all.map((primitive, symbol) => [labelOf(primitive), symbol]));
  const inSchema = forest.primitives.all.map((primitive) => symbols.get(labelOf(primitive)));

  function fits(part: Node, node: Node): boolean {
    const symbol = schema.forest.symbol(part);
    if (symbol === schema.wildcard) return true;
    if (symbol !== inSchema[forest.symbol(node)]) return false;
    if (forest.isConstant(node))
      return constantText(schema.forest.constant(part)) === constantText(forest.constant(node));
    for (let slot = 0; slot < forest.arity(node); slot++) {
      if (!fits(schema.forest.child(part, slot), forest.child(node, slot))) return false;
    }
    return true;
  }

  function holds(node: Node): boolean {
    if (Number.isNaN(known.values[node])) {
      let found = fits(schema.root, node);
      for (let slot = 0; slot < forest.arity(node) && !found; slot++) found = holds(forest.child(node, slot));
      known.values[node] = Number(found);
    }
    return known.values[node] === 1;
  }

  return rooted ? (root) => fits(schema.root, root) : holds;
}

/** Tackett's schema frequency: how many individuals match a pattern such as `(if-food-ahead move _)`. */
export const schemaMatches = definePart({
  role: "measure",
  name: "schemaMatches",
  description: "Programs that contain a pattern",
  schema: z.strictObject({
    /** A program in which `_` stands for any subtree. */
    pattern: z.string({ error: "must be the text of a program, with _ for any subtree" }),
    /** Whether it must match at the root. @default false */
    rooted: z.boolean({ error: "must be true or false" }).default(false),
    /** Tells several schemas in one run apart. */
    name: z.string({ error: "must be a name" }).min(1).default("schemaMatches"),
  }),
  create: ({ pattern, rooted, name }) =>
    defineMeasure({
      name,
      meaning: `How many programs ${rooted ? "match" : "contain"} ${pattern}`,
      summarize({ forest, roots }) {
        const matches = forest.cached(`schemaMatches ${rooted} ${pattern}`, () =>
          matcher(forest, parseSchema(forest.primitives, pattern), rooted),
        );
        return roots.reduce((count, root) => count + Number(matches(root)), 0);
      },
      merge: (a, b) => a + b,
      value: (count) => count,
    }),
});
