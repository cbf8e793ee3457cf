import type { Forest, Node } from "../../core/program/forest.ts";
import { type Frame, overThunks, type Thunk } from "./call-sites.ts";
import type { Language } from "./language.ts";

export type Compiler = (forest: Forest, root: Node) => (state: unknown) => unknown;

/** Compiles programs to nests of closures. A lazy function's thunks are those closures, so running allocates nothing. */
export function createCompiler({ operations, primitives }: Language): Compiler {
  const makers: ReturnType<typeof overThunks>[] = [];
  return (forest, root) => {
    const frame: Frame = { state: undefined };

    function thunkOf(node: Node): Thunk {
      const symbol = forest.symbol(node);
      if (symbol === primitives.constant) {
        const value = forest.value(node);
        return () => value;
      }
      const children: Thunk[] = [];
      for (let slot = 0; slot < forest.arity(node); slot++) children.push(thunkOf(forest.child(node, slot)));
      makers[symbol] ??= overThunks(operations[symbol]);
      return makers[symbol](frame, ...children);
    }

    const program = thunkOf(root);
    return (state) => {
      const outer = frame.state;
      frame.state = state;
      const value = program();
      frame.state = outer;
      return value;
    };
  };
}
