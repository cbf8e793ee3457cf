import { type Expression, malformed, nameIn, parseExpression } from "./expression.ts";
import type { Forest, Node } from "./forest.ts";
import type { Type } from "./type-system.ts";
import { arityFault, typeFault } from "./typing.ts";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const BARE_NAME = /^[^\s()"\p{Cc}]+$/u;

/** A name as it is written: in JSON quotes where it would otherwise read as a number or as several tokens. */
export function nameToken(name: string): string {
  return BARE_NAME.test(name) && !NUMBER.test(name) ? name : JSON.stringify(name);
}

export function numberToken(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

/** Reads an s-expression such as `(+ x (* x 0.5))` into the forest. */
export function parseInto(forest: Forest, text: string): Node {
  const { primitives } = forest;

  function terminal(expression: Expression): Node {
    const { token, start } = expression;
    if (NUMBER.test(token)) {
      if (primitives.constant < 0) malformed(`this problem has no constants, but there is ${token}`, start);
      if (!Number.isFinite(Number(token))) malformed("a constant is too large", start);
      return forest.addConstant(Number(token));
    }
    const name = nameIn(expression);
    const symbol = primitives.terminalNamed(name);
    if (symbol !== undefined) return forest.add(symbol);
    const isFunction = primitives.functionNamed(name) !== undefined;
    return malformed(isFunction ? `"${name}" needs parentheses and arguments` : `unknown terminal "${name}"`, start);
  }

  function call(expression: Expression): Node {
    const { children, tokenStart } = expression;
    const name = nameIn(expression);
    const symbol = primitives.functionNamed(name) ?? malformed(`unknown function "${name}"`, tokenStart);
    const fault = arityFault(primitives.all[symbol], children.length);
    if (fault) malformed(fault, tokenStart);
    const parameters = primitives.types.parameters[symbol];
    return forest.add(
      symbol,
      children.map((child, slot) => add(child, parameters[slot], name)),
    );
  }

  function add(expression: Expression, wanted: Type, taker?: string): Node {
    const node = expression.isCall ? call(expression) : terminal(expression);
    const fault = typeFault(forest, node, wanted, taker);
    return fault ? malformed(fault, expression.start) : node;
  }

  return add(parseExpression(text), primitives.types.root);
}
