import { InputError } from "../../input-error.ts";
import { HARD_LIMITS } from "../limits.ts";
import { TUPLE } from "../trees/branches.ts";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
/** A kind of constant, and after the colon its value as JSON, which has spaces and parentheses only within quotes. */
const CONSTANT = String.raw`(${QUOTED}|[^\s()":]+):((?:${QUOTED}|[^\s()"])+)`;
const TOKEN = new RegExp(String.raw`[()]|${CONSTANT}|${QUOTED}|[^\s()"]+|"`, "gs");
const WHOLE_CONSTANT = new RegExp(`^${CONSTANT}$`, "s");

/** An s-expression as it is written, whatever its names may mean. */
export interface Expression {
  /** The function's or terminal's name, or the constant, with any quotes. */
  readonly token: string;
  readonly children: readonly Expression[];
  /** Whether it stands in parentheses. */
  readonly isCall: boolean;
  readonly size: number;
  readonly depth: number;
  /** Where it starts and ends in the text, and where its token starts. */
  readonly start: number;
  readonly end: number;
  readonly tokenStart: number;
}

/** @param at A place in the text, or none for its end. */
export function malformed(cause: string, at?: number): never {
  const brief = cause.length > 120 ? `${cause.slice(0, 120)}…` : cause;
  throw new InputError(`malformed program: ${brief} ${at === undefined ? "at its end" : `at character ${at + 1}`}`);
}

export function nameIn({ token, tokenStart }: Expression): string {
  try {
    return token.startsWith('"') ? JSON.parse(token) : token;
  } catch {
    return malformed("a quoted name is broken", tokenStart);
  }
}

/** The parts of a token that has the form of a constant, such as `word:"abc"`. */
export function constantIn(expression: Expression): { readonly kind: string; readonly json: string } | undefined {
  const [, token, json] = WHOLE_CONSTANT.exec(expression.token) ?? [];
  return token === undefined ? undefined : { kind: nameIn({ ...expression, token }), json };
}

/**
 * Reads a text such as `(+ x (* x 0.5))`.
 * @param hasTrees Whether its root holds several trees, and so adds nothing to their depth.
 */
export function parseExpression(text: string, hasTrees = text.startsWith(`(${TUPLE} `)): Expression {
  const { maxDepth, maxSize } = HARD_LIMITS;
  const tokens = text.matchAll(TOKEN);
  let next: RegExpExecArray | undefined = tokens.next().value;
  let count = 0;

  function take(): RegExpExecArray {
    const taken = next ?? malformed(count === 0 ? "nothing to read" : 'a ")" is missing');
    next = tokens.next().value;
    return taken;
  }

  function read(level: number): Expression {
    if (level > maxDepth) malformed(`it is deeper than the limit of ${maxDepth}`, next?.index);
    const { 0: first, index: start } = take();
    const before = count++;
    if (count > maxSize) malformed(`it has more than the limit of ${maxSize} nodes`, start);
    const isCall = first === "(";
    const { 0: token, index: tokenStart } = isCall ? take() : { 0: first, index: start };
    if (token === "(" || token === ")") malformed(`"${token}" where a name belongs`, tokenStart);
    if (token === '"') malformed("a quoted name is broken", tokenStart);
    const children: Expression[] = [];
    while (isCall && next?.[0] !== ")") children.push(read(level + 1));
    const end = isCall ? take().index + 1 : start + token.length;
    const depth = Math.min(level, 1) + children.reduce((deepest, child) => Math.max(deepest, child.depth), 0);
    return { token, children, isCall, size: count - before, depth, start, end, tokenStart };
  }

  const root = read(hasTrees ? 0 : 1);
  if (next) malformed("more text follows it", next.index);
  return root;
}
