// Builders of typed tasks on whole numbers, lists and text, after Helmuth and Spector's benchmark.
import { defineProblem, type Problem, type Random, typedPrimitives } from "skerry";

const CASES = 60;

interface Types {
  int: number;
  bool: boolean;
  list: readonly number[];
  text: string;
}

export interface Input {
  readonly a: number;
  readonly b: number;
  readonly c: number;
  readonly list: readonly number[];
  readonly s: string;
  readonly t: string;
}

function drawInput(random: Random): Input {
  const whole = (): number => random.int(41) - 20;
  const word = (): string => Array.from({ length: 1 + random.int(7) }, () => random.pick("abcde")).join("");
  const s = word();
  const t = random.chance(0.3) ? reversed(s) : word();
  return { a: whole(), b: whole(), c: whole(), list: Array.from({ length: 1 + random.int(7) }, whole), s, t };
}

export const reversed = (text: string): string => text.split("").reverse().join("");
export const sum = (list: readonly number[]): number => list.reduce((total, item) => total + item, 0);

const arithmetic = () =>
  typedPrimitives<Types, Input>()
    .constants("int", (random) => random.int(6))
    .function("+", ["int", "int"], "int", (a, b) => a + b)
    .function("-", ["int", "int"], "int", (a, b) => a - b)
    .function("*", ["int", "int"], "int", (a, b) => (a * b) | 0)
    .function("div", ["int", "int"], "int", (a, b) => (b === 0 ? 0 : Math.trunc(a / b)))
    .function("mod", ["int", "int"], "int", (a, b) => (b === 0 ? 0 : ((a % b) + b) % b))
    .function("<", ["int", "int"], "bool", (a, b) => a < b)
    .function("=", ["int", "int"], "bool", (a, b) => a === b)
    .function("and", ["bool", "bool"], "bool", (a, b) => a && b)
    .function("not", ["bool"], "bool", (a) => !a)
    .function("if", ["bool", "int", "int"], "int", (test, yes, no) => (test ? yes : no));

const LANGUAGES = {
  numbers: () =>
    arithmetic()
      .terminal("a", "int", ({ a }) => a)
      .terminal("b", "int", ({ b }) => b)
      .terminal("c", "int", ({ c }) => c),
  lists: () =>
    arithmetic()
      .terminal("list", "list", ({ list }) => list)
      .terminal("a", "int", ({ a }) => a)
      .function("sum", ["list"], "int", sum)
      .function("count", ["list"], "int", (list) => list.length)
      .function("first", ["list"], "int", (list) => list[0] ?? 0)
      .function("rest", ["list"], "list", (list) => list.slice(1))
      .function("reverse", ["list"], "list", (list) => list.toReversed())
      .function("sort", ["list"], "list", (list) => list.toSorted((a, b) => a - b))
      .function("above", ["list", "int"], "list", (list, least) => list.filter((item) => item > least)),
  texts: () =>
    arithmetic()
      .terminal("s", "text", ({ s }) => s)
      .terminal("t", "text", ({ t }) => t)
      .terminal("space", "text", () => " ")
      .function("length", ["text"], "int", (text) => text.length)
      .function("join", ["text", "text"], "text", (a, b) => (a + b).slice(0, 40))
      .function("take", ["text", "int"], "text", (text, count) => text.slice(0, Math.max(0, count)))
      .function("drop", ["text", "int"], "text", (text, count) => text.slice(Math.max(0, count)))
      .function("reverse", ["text"], "text", reversed)
      .function("upper", ["text"], "text", (text) => text.toUpperCase())
      .function("same", ["text", "text"], "bool", (a, b) => a === b)
      .function("either", ["bool", "text", "text"], "text", (test, yes, no) => (test ? yes : no)),
};

type Answer = number | boolean | string;

/** For texts, the places at which they differ. */
function distance(output: Answer, expected: Answer): number {
  if (typeof output !== "string" || typeof expected !== "string") return Math.abs(Number(output) - Number(expected));
  let differences = 0;
  for (let at = Math.max(output.length, expected.length) - 1; at >= 0; at--)
    differences += Number(output[at] !== expected[at]);
  return differences;
}

export function task(
  name: string,
  language: keyof typeof LANGUAGES,
  returns: "int" | "bool" | "text",
  answer: (input: Input) => Answer,
): Problem {
  return defineProblem({
    name,
    primitives: LANGUAGES[language]().returning(returns),
    cases: (random) =>
      Array.from({ length: CASES }, () => drawInput(random)).map((input) => ({ ...input, expected: answer(input) })),
    error: (output, { expected }) => distance(output, expected),
  });
}
