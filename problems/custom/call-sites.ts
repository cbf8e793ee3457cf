// V8 inlines a function only at a call site that calls no other, so each of the user's functions gets code of its own.
// That code is made from arities and kinds of storage alone: no name, value or text of the user's is ever part of it.

import { type Callback, type Operation, refusePromise, titleOf } from "./language.ts";
import type { CaseValues, Storage } from "./scoring/columns.ts";

export type Thunk = () => unknown;

/** Where a running program finds its state. */
export interface Frame {
  state: unknown;
}

let serial = 0;

const REFUSE_PROMISE = 'if (typeof value === "object" && value instanceof Promise) refuse(value);';

/** @param title What an error message calls `apply`. */
function generate<Code>(title: string, apply: Callback | undefined, code: string): Code {
  // Equal texts would share one compiled function, and with it their call sites.
  return new Function("apply", "refuse", `"use strict"; /* ${serial++} */ return ${code};`)(
    apply,
    refusePromise.bind(undefined, title),
  );
}

function argumentList(arity: number, suffix = ""): string {
  return Array.from({ length: arity }, (_, slot) => `a${slot}${suffix}`).join(", ");
}

const STORE: Readonly<Record<Storage, string>> = {
  numbers: `if (typeof value !== "number") { ${REFUSE_PROMISE} return false; } results[row] = value;`,
  booleans: `if (typeof value !== "boolean") { ${REFUSE_PROMISE} return false; } results[row] = +value;`,
  anything: `${REFUSE_PROMISE} results[row] = value;`,
};

/** Applies a function to each row of some columns. It gives false at the first result that `output` cannot store. */
export function overColumns(
  title: string,
  apply: Callback,
  inputs: readonly Storage[],
  output: Storage,
): (results: CaseValues, columns: readonly CaseValues[]) => boolean {
  const values = inputs.map((storage, slot) => `a${slot}[row]${storage === "booleans" ? " === 1" : ""}`);
  return generate(
    title,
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
export function overThunks({ kind, name, arity, apply }: Operation): (frame: Frame, ...children: Thunk[]) => Thunk {
  const given = kind === "function" ? argumentList(arity, "()") : `frame.state, ${argumentList(arity)}`;
  return generate(
    titleOf({ kind, name }),
    apply,
    `(frame, ${argumentList(arity)}) => () => {
      const value = apply(${given});
      ${REFUSE_PROMISE}
      return value;
    }`,
  );
}
