import type { Forest, Node } from "../../core/program/forest.ts";
import {
  CONSTANT_STEP,
  type Frame,
  isStep,
  overTape,
  overThunks,
  type Tape,
  THUNK_STEP,
  type Thunk,
} from "./call-sites.ts";
import { type Language, resultOf } from "./language.ts";

type Compiled = (state: unknown) => unknown;

/** A program of named trees gives an object with each one's value, and has each as a method that runs it alone. */
export type Compiler = (forest: Forest, root: Node) => Compiled;

/** With fewer nodes, starting a tape costs more than it saves. */
const LEAST_TAPE = 6;

/** Compiles programs to nests of closures, which are a lazy function's thunks too. A large eager subtree is one tape. */
export function createCompiler({ operations, primitives: { layout } }: Language): Compiler {
  const makers: ReturnType<typeof overThunks>[] = [];
  const steps = operations.map(isStep);
  let runTape: ReturnType<typeof overTape> | undefined;
  return (forest, root) => {
    const frame: Frame = { state: undefined };
    const bodies: Thunk[] = [];
    /** By symbol. */
    const terminals: Thunk[] = [];
    /** Those of the innermost call under way. */
    let values: readonly unknown[] = [];

    function thunkOf(node: Node): Thunk {
      const symbol = forest.symbol(node);
      if (terminals[symbol]) return terminals[symbol];
      const { kind, argument, calls } = operations[symbol];
      if (kind === "constant") {
        const value = forest.constant(node);
        return () => value;
      }
      if (argument !== undefined) return () => values[argument];
      if (steps[symbol] && forest.size(node) >= LEAST_TAPE) return tapeOf(node);
      const children: Thunk[] = [];
      for (let slot = 0; slot < forest.arity(node); slot++) children.push(thunkOf(forest.child(node, slot)));
      if (calls !== undefined) return callOf(calls, children);
      makers[symbol] ??= overThunks(operations[symbol]);
      const thunk = makers[symbol](frame, children);
      if (kind === "terminal") terminals[symbol] = thunk;
      return thunk;
    }

    function tapeOf(node: Node): Thunk {
      const tape: Tape = { steps: [], constants: [], thunks: [] };
      record(node, tape);
      runTape ??= overTape(operations);
      const run = runTape;
      return () => run(tape, frame.state);
    }

    function record(node: Node, tape: Tape): void {
      const symbol = forest.symbol(node);
      if (steps[symbol]) {
        for (let slot = 0; slot < forest.arity(node); slot++) record(forest.child(node, slot), tape);
        tape.steps.push(symbol);
      } else if (operations[symbol].kind === "constant") {
        tape.steps.push(CONSTANT_STEP);
        tape.constants.push(forest.constant(node));
      } else {
        tape.steps.push(THUNK_STEP);
        tape.thunks.push(thunkOf(node));
      }
    }

    function callOf(definition: number, children: readonly Thunk[]): Thunk {
      bodies[definition] ??= thunkOf(forest.child(root, definition));
      const body = bodies[definition];
      return () => {
        const outer = values;
        values = children.map((child) => child());
        // A lazy primitive may catch what a call throws, and go on with its own arguments.
        try {
          return body();
        } finally {
          values = outer;
        }
      };
    }

    function compiled(tree: Node): Compiled {
      const program = thunkOf(tree);
      return (state) => {
        const outer = frame.state;
        frame.state = state;
        const value = program();
        frame.state = outer;
        return value;
      };
    }

    if (!layout) return compiled(root);
    const names = layout.branches.slice(layout.definitions);
    const trees = names.map((_, tree) => compiled(forest.child(root, layout.definitions + tree)));
    if (!layout.named) return trees[0];
    const all: Compiled = (state) => resultOf(layout, (tree) => trees[tree](state));
    // Plain assignment would fail for a tree called "name" or "length".
    for (const [tree, name] of names.entries()) Object.defineProperty(all, name, { value: trees[tree] });
    return all;
  };
}
