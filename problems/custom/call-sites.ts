// V8 inlines a function only at a call site that calls no other, so each of the user's functions gets code of its own.
// That code is made from an arity alone: no name, value or text of the user's is ever part of it.
import type { Callback, Operation } from "./language.ts";

/** A value for each case. V8 stores a plain array of numbers unboxed. */
export type Column = readonly unknown[];

export type Thunk = () => unknown;

/** Where a running program finds its state. */
export interface Frame {
  state: unknown;
}

let serial = 0;

function generate<Code>(apply: Callback | undefined, code: string): Code {
  // Equal texts would share one compiled function, and with it their call sites.
  return new Function("apply", `"use strict"; /* ${serial++} */ return ${code};`)(apply);
}

function argumentList(arity: number, suffix = ""): string {
  return Array.from({ length: arity }, (_, slot) => `a${slot}${suffix}`).join(", ");
}

/** Applies a function to each row of some columns. */
export function overColumns(apply: Callback | undefined, arity: number): (...columns: Column[]) => Column {
  return generate(
    apply,
    `(${argumentList(arity)}) => {
      const rows = a0.length, results = new Array(rows);
      for (let row = 0; row < rows; row++) results[row] = apply(${argumentList(arity, "[row]")});
      return results;
    }`,
  );
}

/** Makes the thunk of a node from those of its children. */
export function overThunks({ kind, arity, apply }: Operation): (frame: Frame, ...children: Thunk[]) => Thunk {
  const given = kind === "function" ? argumentList(arity, "()") : `frame.state, ${argumentList(arity)}`;
  return generate(apply, `(frame, ${argumentList(arity)}) => () => apply(${given})`);
}
