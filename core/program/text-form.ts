import { InputError } from "../input-error.ts";
import type { Forest, Node } from "./forest.ts";
import { HARD_LIMITS } from "./limits.ts";
import type { Type } from "./type-system.ts";
import { arityFault, typeFault } from "./typing.ts";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const BARE_NAME = /^[^\s()"\p{Cc}]+$/u;
const TOKEN = /[()]|"(?:[^"\\]|\\.)*"|[^\s()"]+|"/gs;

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
  const tokens = text.matchAll(TOKEN);
  let token: RegExpExecArray | undefined = tokens.next().value;
  let size = 0;

  function refuse(cause: string, at = token): never {
    const brief = cause.length > 120 ? `${cause.slice(0, 120)}…` : cause;
    throw new InputError(`malformed program: ${brief} ${at ? `at character ${at.index + 1}` : "at its end"}`);
  }

  function take(): RegExpExecArray {
    const taken = token ?? refuse(size === 0 ? "nothing to read" : 'a ")" is missing');
    token = tokens.next().value;
    return taken;
  }

  function nameIn(word: RegExpExecArray): string {
    if (word[0] === "(" || word[0] === ")") refuse(`"${word[0]}" where a name belongs`, word);
    try {
      return word[0].startsWith('"') ? JSON.parse(word[0]) : word[0];
    } catch {
      return refuse("a quoted name is broken", word);
    }
  }

  function terminal(word: RegExpExecArray): Node {
    if (NUMBER.test(word[0])) {
      if (primitives.constant < 0) refuse(`this problem has no constants, but there is ${word[0]}`, word);
      if (!Number.isFinite(Number(word[0]))) refuse("a constant is too large", word);
      return forest.addConstant(Number(word[0]));
    }
    const name = nameIn(word);
    const symbol = primitives.terminalNamed(name);
    if (symbol !== undefined) return forest.add(symbol);
    const isFunction = primitives.functionNamed(name) !== undefined;
    return refuse(isFunction ? `"${name}" needs parentheses and arguments` : `unknown terminal "${name}"`, word);
  }

  function application(depth: number): Node {
    const head = take();
    const name = nameIn(head);
    const symbol = primitives.functionNamed(name) ?? refuse(`unknown function "${name}"`, head);
    const children: Node[] = [];
    const parameters = primitives.types.parameters[symbol];
    while (token?.[0] !== ")") children.push(expression(depth + 1, parameters[children.length], name));
    take();
    const fault = arityFault(primitives.all[symbol], children.length);
    return fault ? refuse(fault, head) : forest.add(symbol, children);
  }

  function expression(depth: number, wanted?: Type, taker?: string): Node {
    if (depth > HARD_LIMITS.maxDepth) refuse(`it is deeper than the limit of ${HARD_LIMITS.maxDepth}`);
    const first = take();
    if (++size > HARD_LIMITS.maxSize) refuse(`it has more than the limit of ${HARD_LIMITS.maxSize} nodes`, first);
    const node = first[0] === "(" ? application(depth) : terminal(first);
    const fault = wanted !== undefined && typeFault(forest, node, wanted, taker);
    return fault ? refuse(fault, first) : node;
  }

  const root = expression(1, primitives.types.root);
  if (token) refuse("more text follows it");
  return root;
}
