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

/** @param scope What the code may refer to, by name. */
function generate<Code>(scope: Record<string, unknown>, code: string): Code {
  // Equal texts would share one compiled function, and with it their call sites.
  const text = `"use strict"; /* ${serial++} */ const { ${Object.keys(scope)} } = scope; return ${code};`;
  return new Function("scope", text)(scope);
}

/** @param title What an error message calls `apply`. */
function scopeOf(title: string, apply?: Callback): Record<string, unknown> {
  return { apply, refuse: refusePromise.bind(undefined, title) };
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
  const step = `{ const value = apply(${values}); ${STORE[output]} row++; }`;
  // V8 does not unroll loops, and the checks of each turn cost as much as an addition.
  return generate(
    scopeOf(title, apply),
    `(results, columns) => {
      const rows = results.length, ${inputs.map((_, slot) => `a${slot} = columns[${slot}]`)};
      let row = 0;
      while (row + 4 <= rows) { ${step.repeat(4)} }
      while (row < rows) ${step}
      return true;
    }`,
  );
}

/** Makes the thunk of a node from those of its children. */
export function overThunks({ kind, name, arity, apply }: Operation): (frame: Frame, children: Thunk[]) => Thunk {
  const given = kind === "function" ? argumentList(arity, "()") : `frame.state, ${argumentList(arity)}`;
  return generate(
    scopeOf(titleOf({ kind, name }), apply),
    `(frame, children) => {
      ${Array.from({ length: arity }, (_, slot) => `const a${slot} = children[${slot}];`).join(" ")}
      return () => {
        const value = apply(${given});
        ${REFUSE_PROMISE}
        return value;
      };
    }`,
  );
}

/** A subtree in postfix order: symbols, and for each constant or thunk a step that takes the next of its kind. */
export interface Tape {
  readonly steps: number[];
  readonly constants: unknown[];
  readonly thunks: Thunk[];
}

export const CONSTANT_STEP = -1;
export const THUNK_STEP = -2;
/** V8 does not optimize a function that has many more cases. */
const MOST_STEP_KINDS = 256;

export function isStep({ kind }: Operation, symbol: number): boolean {
  return (kind === "function" || kind === "terminal") && symbol < MOST_STEP_KINDS;
}

/** Runs a tape in one loop, which holds all the functions inlined and so passes numbers between them unboxed. */
export function overTape(operations: readonly Operation[]): (tape: Tape, state: unknown) => unknown {
  const refuse = (symbol: number, promise: Promise<unknown>): never =>
    refusePromise(titleOf(operations[symbol]), promise);
  // Growing a new stack would cost more than the steps do. There are several, as one tape may begin inside another.
  const scope: Record<string, unknown> = { refuse, stacks: [] };
  const steps = new Map([
    [THUNK_STEP, "stack[top++] = value; value = thunks[thunk++]();"],
    [CONSTANT_STEP, "stack[top++] = value; value = constants[constant++];"],
  ]);
  for (const [symbol, operation] of operations.entries()) {
    if (!isStep(operation, symbol)) continue;
    const { arity, apply } = operation;
    scope[`apply${symbol}`] = apply;
    const call = (given: string): string => `value = apply${symbol}(${given});`;
    const earlier = Array.from({ length: arity - 1 }, (_, slot) => `stack[top + ${slot}], `).join("");
    steps.set(
      symbol,
      arity === 0 ? `stack[top++] = value; ${call("state")}` : `top -= ${arity - 1}; ${call(`${earlier}value`)}`,
    );
  }
  return generate(
    scope,
    `({ steps, constants, thunks }, state) => {
      const stack = stacks.pop() ?? [];
      let value = 0, top = 0, constant = 0, thunk = 0;
      for (let at = 0; at < steps.length; at++) {
        const step = steps[at];
        ${choiceAmong([...steps])}
        if (typeof value === "object" && value instanceof Promise) refuse(step, value);
      }
      stacks.push(stack);
      return value;
    }`,
  );
}

/** A binary search for `step`'s code, which the processor predicts better than the jump of a `switch`. */
function choiceAmong(steps: readonly [step: number, code: string][]): string {
  if (steps.length === 1) return steps[0][1];
  const half = steps.length >> 1;
  return `if (step < ${steps[half][0]}) { ${choiceAmong(steps.slice(0, half))} } else { ${choiceAmong(steps.slice(half))} }`;
}
