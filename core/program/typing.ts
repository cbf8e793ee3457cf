import type { Forest, Node } from "./forest.ts";
import { NodeMemo } from "./node-memo.ts";
import type { Primitive } from "./primitives.ts";
import type { Type } from "./type-system.ts";

/** The type that a subtree returns, and so the type of whatever may take its place. */
export function typeOf(forest: Forest, node: Node): Type {
  return forest.primitives.types.results[forest.symbol(node)];
}

/** What is wrong, if anything, with giving a function this many arguments. */
export function arityFault({ name, arity }: Primitive, given: number): string | undefined {
  return given === arity ? undefined : `"${name}" takes ${arity} argument${arity === 1 ? "" : "s"} but has ${given}`;
}

/** What is wrong, if anything, with a subtree as an argument of the function `taker`, or else as a whole program. */
export function typeFault(forest: Forest, node: Node, wanted: Type, taker?: string): string | undefined {
  if (typeOf(forest, node) === wanted) return undefined;
  const { names } = forest.primitives.types;
  const place = taker === undefined ? "a program must return" : `"${taker}" takes`;
  return `${place} the type "${names[wanted]}", but there is "${names[typeOf(forest, node)]}"`;
}

/** Whether the program returns the root type, and each argument in it has the type that its function takes. */
export function isWellTyped(forest: Forest, root: Node): boolean {
  const { types } = forest.primitives;
  return !types.strong || (typeOf(forest, root) === types.root && forest.cached("typeCheck", typeCheck)(root));
}

/** Remembers its verdicts, so that a child costs only its new nodes. */
function typeCheck(forest: Forest): (node: Node) => boolean {
  const { parameters } = forest.primitives.types;
  const verdicts = new NodeMemo(forest);
  return function sound(node: Node): boolean {
    if (Number.isNaN(verdicts.values[node])) {
      const fits = parameters[forest.symbol(node)].every((type, slot) => {
        const child = forest.child(node, slot);
        return typeOf(forest, child) === type && sound(child);
      });
      verdicts.values[node] = Number(fits);
    }
    return verdicts.values[node] === 1;
  };
}
