// What each problem's primitives mean outside its evaluator, both as functions and as JavaScript.

import { InputError } from "../../core/input-error.ts";
import type { Problem } from "../../core/problem.ts";
import type { PrimitiveSet } from "../../core/program/primitives.ts";
import { BooleanPrimitives, type Gate, OFF } from "../boolean/gates.ts";
import { type Callback, Language, type Operation } from "../custom/language.ts";
import { applied } from "../regression/kernel/kernel.ts";
import { RegressionPrimitives } from "../regression/primitives.ts";
import { literal } from "./literal.ts";

export interface Meanings extends Pick<Language, "primitives" | "operations"> {
  /** For a built-in problem: each primitive as JavaScript, by symbol, and the lines that those need. */
  readonly sources?: readonly string[];
  readonly preamble?: string;
}

/** It is written out as it stands, so it uses nothing around it. */
function input(row: Record<string, unknown>, name: string, type: string): unknown {
  if (typeof row?.[name] !== type) throw new TypeError(`the program needs a ${type} for ${JSON.stringify(name)}`);
  return row[name];
}

/** The built-in problems' programs read a row of inputs, by name. */
function overRows(
  primitives: PrimitiveSet,
  type: "number" | "boolean",
  meaningOf: (symbol: number) => readonly [apply: Callback, source: string],
): Meanings {
  const both = primitives.all.map((primitive, symbol): [Operation, string] => {
    const { name, arity, draw } = primitive;
    if (draw) return [{ ...primitive, kind: "constant" }, ""];
    const read: Callback = (row) => input(row as Record<string, unknown>, name, type);
    const [apply, source] = arity > 0 ? meaningOf(symbol) : [read, `(row) => input(row, ${literal(name)}, "${type}")`];
    return [{ ...primitive, kind: arity > 0 ? "function" : "terminal", apply }, source];
  });
  const [operations, sources] = [both.map(([operation]) => operation), both.map(([, source]) => source)];
  return { primitives, operations, sources, preamble: `const input = ${input};` };
}

function gateMeaning({ arity, yes, no, negated }: Gate): [Callback, string] {
  const parameters = ["a", "b", "c"].slice(0, arity);
  const text = (choice: number): string => (choice > 0 ? parameters[choice] : `${choice !== OFF}`);
  const apply: Callback = (...values) => {
    const choice = values[0] ? yes : no;
    return (choice > 0 ? values[choice] : choice !== OFF) !== (negated !== OFF);
  };
  return [apply, `(${parameters.join(", ")}) => ${negated === OFF ? "" : "!"}(a ? ${text(yes)} : ${text(no)})`];
}

/** @param call What an error message begins with. */
export function meaningsOf(call: string, { name, primitives }: Problem): Meanings {
  if (primitives instanceof BooleanPrimitives)
    return overRows(primitives, "boolean", (symbol) => gateMeaning(primitives.gates[symbol]));
  if (primitives instanceof RegressionPrimitives && primitives.protect) {
    return overRows(primitives, "number", (symbol) => {
      const { name, javascript = `Math.${name}` } = primitives.records[symbol];
      return [(x, y) => applied(primitives.codes[symbol], x as number, y as number | undefined), javascript];
    });
  }
  const language = Language.of(primitives);
  if (language) return language;
  throw new InputError(
    `${call}: the primitives of "${name}" have no meaning outside its evaluator. Only the programs of defineProblem, regressions and Boolean problems do`,
  );
}
