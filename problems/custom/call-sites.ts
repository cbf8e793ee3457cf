// V8 inlines a function only at a call site that calls no other, so each of the user's functions gets code of its own.
// That code is made from arities and kinds of storage alone: no name, value or text of the user's is ever part of it.
import type { Column, Storage } from "./columns.ts";
import type { Callback, Operation } from "./language.ts";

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

const STORE: Readonly<Record<Storage, string>> = {
  numbers: 'if (typeof value !== "number") return false; results[row] = value;',
  booleans: 'if (typeof value !== "boolean") return false; results[row] = +value;',
  anything: "results[row] = value;",
};

/** Applies a function to each row of some columns. It gives false at the first result that `output` cannot store. */
export function overColumns(
  apply: Callback,
  inputs: readonly Storage[],
  output: Storage,
): (results: Column, columns: readonly Column[]) => boolean {
  const values = inputs.map((storage, slot) => `a${slot}[row]${storage === "booleans" ? " === 1" : ""}`);
  return generate(
    apply,
    `(results, columns) => {
      const rows = results.length, ${inputs.map((_, slot) => `a${slot} = columns[${slot}]`)};
      for (let row = 0; row < rows; row++) {
        const value = apply(${values});
        ${STORE[output]}
      }
      return true;
    }`,
  );
}

/** Makes the thunk of a node from those of its children. */
export function overThunks({ kind, arity, apply }: Operation): (frame: Frame, ...children: Thunk[]) => Thunk {
  const given = kind === "function" ? argumentList(arity, "()") : `frame.state, ${argumentList(arity)}`;
  return generate(apply, `(frame, ${argumentList(arity)}) => () => apply(${given})`);
}
