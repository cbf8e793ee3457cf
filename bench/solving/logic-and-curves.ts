// Builders of Boolean functions and of curves, as a user would write them.
import { defineProblem, type Problem, type Random } from "skerry";

const GATES = {
  and: (a: boolean, b: boolean) => a && b,
  or: (a: boolean, b: boolean) => a || b,
  nand: (a: boolean, b: boolean) => !(a && b),
  nor: (a: boolean, b: boolean) => !(a || b),
  xor: (a: boolean, b: boolean) => a !== b,
  not: (a: boolean) => !a,
  if: (test: boolean, yes: boolean, no: boolean) => (test ? yes : no),
};

const ARITHMETIC = {
  "+": (a: number, b: number) => a + b,
  "-": (a: number, b: number) => a - b,
  "*": (a: number, b: number) => a * b,
  "/": (a: number, b: number) => (b === 0 ? 1 : a / b),
  sin: (a: number) => Math.sin(a),
  cos: (a: number) => Math.cos(a),
  exp: (a: number) => Math.exp(a),
  log: (a: number) => (a === 0 ? 0 : Math.log(Math.abs(a))),
  sqrt: (a: number) => Math.sqrt(Math.abs(a)),
};

const chosen = <Item>(all: Record<string, Item>, names: string): Record<string, Item> =>
  Object.fromEntries(names.split(" ").map((name) => [name, all[name]]));

export const ones = (bits: number): number => bits.toString(2).replaceAll("0", "").length;

/** Every setting of the inputs is a case. `answer` gets one as a number, whose lowest bit is `b0`. */
export function logic(name: string, inputs: number, gates: string, answer: (bits: number) => boolean): Problem {
  type Setting = { bits: number; answer: boolean };
  const input = (bit: number) => [`b${bit}`, ({ bits }: Setting) => ((bits >> bit) & 1) === 1] as const;
  return defineProblem<Setting, Setting, boolean>({
    name,
    cases: Array.from({ length: 1 << inputs }, (_, bits) => ({ bits, answer: answer(bits) })),
    terminals: Object.fromEntries(Array.from({ length: inputs }, (_, bit) => input(bit))),
    functions: chosen(GATES, gates),
    error: (output, setting) => Number(output !== setting.answer),
  });
}

interface CurveOptions {
  readonly range?: readonly [number, number];
  readonly points?: number;
  readonly functions?: string;
  readonly constants?: (random: Random) => number;
  /** The mean absolute error that counts as a solution. */
  readonly tolerance?: number;
}

/** A function of one or two variables at random points. By default it has Koza's functions, and must be met exactly. */
export function curve(name: string, law: (x: number, y: number) => number, options: CurveOptions = {}): Problem {
  const { range: [low, high] = [-1, 1], points = 20 * law.length, constants, tolerance = 1e-9 } = options;
  type Point = { x: number; y: number; target: number };
  const x = (point: Point): number => point.x;
  return defineProblem<Point>({
    name,
    cases: (random) =>
      Array.from({ length: points }, () => {
        const [x, y] = [0, 1].map(() => low + (high - low) * random.float());
        return { x, y, target: law(x, y) };
      }),
    terminals: law.length === 1 ? { x } : { x, y: (point) => point.y },
    functions: chosen(ARITHMETIC, options.functions ?? "+ - * / sin cos exp log"),
    constants,
    error: (output, { target }) => Math.abs(output - target),
    goal: tolerance * points,
  });
}
