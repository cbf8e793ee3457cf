import type { Program } from "../../core/program/program.ts";
import type { Interval } from "./interval.ts";
import type { Operator } from "./kernel/kernel.ts";
import type { Sum, Term } from "./sum.ts";

/** All that is known of one function of a regression. Where there is one argument, `y` repeats `x`. */
export interface RegressionFunction<Name extends string = string> {
  readonly name: Name;
  readonly arity: 1 | 2;
  /** Its ordinary meaning, which `fit` uses. */
  readonly kernel: Operator;
  /** A meaning that has a value everywhere, for the other regressions. @default kernel */
  readonly protectedKernel?: Operator;
  /** That meaning as source, for `toSource`. @default the function of its name in `Math` */
  readonly javascript?: string;
  /** One step of the chain rule for each argument. */
  readonly derivatives: readonly ((call: Call) => Slope)[];
  /**
   * Where the value lies while the arguments keep to these finite intervals. Not finite if it may have none.
   * @param same Whether both arguments are one subtree.
   */
  bounds(x: Interval, y: Interval, same: boolean): Interval;
  /** For arithmetic: the result in normal form. Any other function of constants is computed by its kernel. */
  expand?(algebra: SumAlgebra, x: Sum, y: Sum): Sum;
  /** Identities for a call whose arguments are not all constant. @default the call as it is */
  simplify?(algebra: SumAlgebra, x: Sum, y: Sum): Sum;
  /** For one that is written with a sign, in the notations for which it has no spelling. @default a call */
  write?(writer: Writer, x: Program, y: Program): Written;
  /** By notation: the name to call, or the whole call. @default what the notation makes of `name` */
  readonly spellings?: Readonly<Record<string, string | ((...operands: string[]) => string)>>;
  /** How `fit`'s mutations put a function of one argument around a subtree. Without it, they do not. */
  readonly insertion?: {
    /** A whole number: how often, beside the other functions. */
    readonly weight: number;
    /** What the subtree is first made into. A `"scaled"` one spans a few units. */
    readonly argument: "any" | "nonnegative" | "positive" | "scaled";
  };
}

/** A column of the rows, as its place on the tape. */
type Place = number;

/** A call that is being differentiated. Reading a column puts it on the tape, so read only those that you use. */
export interface Call {
  /** The derivative of the whole term by this call. */
  readonly slope: Place;
  readonly x: Place;
  readonly y: Place;
  readonly value: Place;
  readonly times: (a: Place, b: Place) => Place;
  readonly apply: (operator: Operator, a: Place, b?: Place) => Place;
}

/** The derivative of the whole term by one argument. A constant factor is kept apart, where it costs no pass. */
export type Slope = readonly [factor: number, column: Place];

/** What a function's identities are written in. */
export interface SumAlgebra {
  plus(left: Sum, right: Sum): Sum;
  times(left: Sum, right: Sum): Sum;
  /** Only where the formula may divide. */
  inverse(sum: Sum): Sum;
  asTerm(sum: Sum): Term;
  asSum(term: Term): Sum;
  /** A call of the function, left as it is. */
  call(name: string, ...operands: Sum[]): Sum;
  /** What the function is applied to, if the sum is nothing but a call of it. */
  inside(name: string, sum: Sum): Sum | undefined;
  /** Whether the formula may use the function. */
  has(name: string): boolean;
}

/** Part of a formula as text, and how tightly it holds together. */
export interface Written {
  readonly text: string;
  readonly binding: number;
}

/** Writes arithmetic in one notation, with the parentheses that it needs. */
export interface Writer {
  /** Whether (x²)² may be written x⁴, which a computer might round otherwise. */
  readonly mergesPowers: boolean;
  sum(left: Program, sign: "+" | "-", right: Program): Written;
  product(left: Program, right: Program): Written;
  quotient(above: Program, below: Program): Written;
  power(base: Program, exponent: number | Program): Written;
}
