import { type Constant, constantFault, constantText } from "../constants.ts";
import type { Forest, Node } from "../forest.ts";
import type { PrimitiveSet } from "../primitives.ts";
import { expansionFault } from "../trees/calls.ts";
import type { Type } from "../type-system.ts";
import { arityFault, typeFault } from "../typing.ts";
import { constantIn, type Expression, malformed, nameIn, parseExpression } from "./expression.ts";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const BARE_NAME = /^[^\s()"\p{Cc}]+$/u;

/** A name as it is written: in JSON quotes where it would otherwise read as a number or as several tokens. */
export function nameToken(name: string): string {
  return BARE_NAME.test(name) && !NUMBER.test(name) ? name : JSON.stringify(name);
}

/** Such as `word:"abc"`. */
export function constantToken(kind: string, value: Constant): string {
  return `${kind.includes(":") ? JSON.stringify(kind) : nameToken(kind)}:${constantText(value)}`;
}

/** Says that a name is not known, and in which tree if there are several. */
export function unknownName(primitives: PrimitiveSet, what: string, name: string, branch?: number): string {
  const { layout, tuple, all } = primitives;
  if (!layout || branch === undefined) return `unknown ${what} "${name}"`;
  if (branch < layout.branches.length) return `unknown ${what} "${name}" in ${layout.branches[branch]}`;
  return `it must be (${all[tuple].name} ${layout.branches.map((tree) => `<${tree}>`).join(" ")}), but there is "${name}"`;
}

/**
 * The symbol of a constant, or else what is wrong with it.
 * @param kind A number needs none where just one kind could be meant.
 */
export function kindOf(primitives: PrimitiveSet, value: Constant, kind?: string, wanted?: Type): number | string {
  const { all, kinds, types } = primitives;
  if (kinds.length === 0) return `this problem has no constants, but there is ${constantText(value)}`;
  const fitting = wanted === undefined ? [] : types.within(1).all[wanted].filter((symbol) => all[symbol].draw);
  const name = kind ?? (kinds.length === 1 ? kinds[0] : fitting.length === 1 ? all[fitting[0]].name : undefined);
  if (name === undefined) {
    return `a constant needs its kind here, as in ${constantToken(all[fitting[0]]?.name ?? kinds[0], value)}`;
  }
  const branch = wanted === undefined ? undefined : primitives.branchOf(wanted);
  const symbol = primitives.constantNamed(name, branch);
  if (symbol === undefined) return unknownName(primitives, "kind of constant", name, branch);
  if (!all[symbol].json && typeof value !== "number") return `a constant of the kind "${name}" must be a number`;
  const fault = constantFault(value);
  return fault ? `a constant must be a JSON value, not ${fault}` : symbol;
}

/** Reads an s-expression such as `(+ x (* x 0.5))` into the forest. */
export function parseInto(forest: Forest, text: string): Node {
  const { primitives } = forest;

  function constant(json: string, kind: string | undefined, wanted: Type, start: number): Node {
    let value: Constant;
    try {
      value = NUMBER.test(json) ? Number(json) : JSON.parse(json);
    } catch {
      return malformed(`the value of a constant must be JSON with no spaces, not ${json}`, start);
    }
    if (primitives.constant >= 0 && typeof value === "number" && !Number.isFinite(value))
      malformed("a constant is too large", start);
    const symbol = kindOf(primitives, value, kind, wanted);
    return typeof symbol === "string" ? malformed(symbol, start) : forest.addConstant(value, 0, symbol);
  }

  function terminal(expression: Expression, wanted: Type): Node {
    const { token, start } = expression;
    if (NUMBER.test(token)) return constant(token, undefined, wanted, start);
    const branch = primitives.branchOf(wanted);
    const written = constantIn(expression);
    const isConstant = written && (token.includes('"') || primitives.kinds.includes(written.kind));
    const name = isConstant ? token : nameIn(expression);
    const symbol = isConstant && token.includes('"') ? undefined : primitives.terminalNamed(name, branch);
    if (symbol !== undefined) return forest.add(symbol);
    if (isConstant) return constant(written.json, written.kind, wanted, start);
    if (primitives.functionNamed(name, branch) !== undefined)
      malformed(`"${name}" needs parentheses and arguments`, start);
    return malformed(unknownName(primitives, "terminal", name, branch), start);
  }

  function call(expression: Expression, wanted: Type): Node {
    const { children, tokenStart } = expression;
    const name = nameIn(expression);
    const branch = primitives.branchOf(wanted);
    const symbol =
      primitives.functionNamed(name, branch) ??
      malformed(unknownName(primitives, "function", name, branch), tokenStart);
    const fault = arityFault(primitives.all[symbol], children.length);
    if (fault) malformed(fault, tokenStart);
    const parameters = primitives.types.parameters[symbol];
    return forest.add(
      symbol,
      children.map((child, slot) => add(child, parameters[slot], name)),
    );
  }

  function add(expression: Expression, wanted: Type, taker?: string): Node {
    const node = expression.isCall ? call(expression, wanted) : terminal(expression, wanted);
    const fault = typeFault(forest, node, wanted, taker);
    return fault ? malformed(fault, expression.start) : node;
  }

  const root = add(parseExpression(text, primitives.layout !== undefined), primitives.types.root);
  const fault = expansionFault(forest, root);
  return fault ? malformed(fault, 0) : root;
}
