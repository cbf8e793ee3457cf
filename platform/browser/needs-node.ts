import { InputError } from "../../core/input-error.ts";

/** Stands in for a function or a class, and throws when it is called. */
export function needsNode(name: string, remedy?: string): () => never {
  return function refuse() {
    throw new InputError(`${name} needs Node, and this is Skerry's build for browsers${remedy ? `; ${remedy}` : ""}`);
  };
}
