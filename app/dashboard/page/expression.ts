const TOKEN = /[()]|"(?:[^"\\]|\\.)*"|[^\s()"]+/gs;
const DEEPEST = 1000;

/** A program as the page knows it: from its text alone, without its primitives. */
export interface Expression {
  readonly token: string;
  readonly children: readonly Expression[];
  readonly size: number;
  readonly depth: number;
  /** The length of its text on one line. */
  readonly length: number;
}

/** Reads an s-expression, or as much of one as there is. */
export function parseExpression(text: string): Expression {
  const tokens = text.match(TOKEN) ?? [];
  let next = 0;

  function read(level: number): Expression {
    const isCall = tokens[next] === "(" && level < DEEPEST;
    if (isCall) next++;
    const token = tokens[next++] ?? "…";
    const children: Expression[] = [];
    while (isCall && next < tokens.length && tokens[next] !== ")") children.push(read(level + 1));
    if (isCall) next++;
    return {
      token,
      children,
      size: children.reduce((sum, { size }) => sum + size, 1),
      depth: children.reduce((deepest, { depth }) => Math.max(deepest, depth + 1), 1),
      length: children.reduce((sum, { length }) => sum + length + 1, token.length + (isCall ? 2 : 0)),
    };
  }

  return read(0);
}

/** The text again, with what is longer than `width` broken into indented lines. */
export function indented({ token, children, length }: Expression, width: number, margin = ""): string {
  if (children.length === 0) return token;
  const separator = length <= width ? " " : `\n${margin}  `;
  return `(${[token, ...children.map((child) => indented(child, width, `${margin}  `))].join(separator)})`;
}
