import type { Program } from "../../core/program/program.ts";

/** How one language writes the parts of a formula. Every piece that it is given has its parentheses already. */
export interface Notation {
  input(name: string): string;
  /** Never negative. */
  number(value: number): string;
  call(name: string, argument: string): string;
  power(base: string, exponent: number): string;
  /** Whether (x²)² is written x⁴, which a computer might round otherwise. */
  readonly mergesPowers: boolean;
  times(left: string, right: string): string;
  /** Either a sign between the operands, or a layout that sets them apart by itself. */
  readonly divide: string | ((above: string, below: string) => string);
  parentheses(inner: string): string;
}

// How tightly a piece holds together.
const SUM = 0;
const PRODUCT = 1;
const POWER = 2;
const ATOM = 3;

interface Piece {
  readonly text: string;
  readonly binding: number;
}

const isSquare = ({ name, children }: Program): boolean => name === "square" && children.length > 0;

/** Writes a formula so that it is computed in the order of its tree, which keeps its rounding the same. */
export function written(formula: Program, notation: Notation): string {
  const first = (operand: Program, binding: number): string => enclosed(piece(operand), binding);
  // A minus sign may only begin an expression.
  const later = (operand: Program, binding: number): string => {
    const found = piece(operand);
    return enclosed(found.text.startsWith("-") ? { ...found, binding: SUM } : found, binding);
  };
  const enclosed = ({ text, binding }: Piece, needed: number): string =>
    binding < needed ? notation.parentheses(text) : text;

  function piece({ name, value, children }: Program): Piece {
    if (value !== undefined) {
      const text = notation.number(Math.abs(value));
      if (value < 0 || Object.is(value, -0)) return { text: `-${text}`, binding: PRODUCT };
      return { text, binding: /^[\d.]+$/.test(text) ? ATOM : POWER };
    }
    if (children.length === 0) return { text: notation.input(name), binding: ATOM };
    const [left, right] = children;
    const { divide } = notation;
    switch (name) {
      case "+":
      case "-":
        return { text: `${first(left, SUM)} ${name} ${later(right, PRODUCT)}`, binding: SUM };
      case "*":
        return { text: notation.times(first(left, PRODUCT), later(right, POWER)), binding: PRODUCT };
      case "/":
        return typeof divide === "string"
          ? { text: first(left, PRODUCT) + divide + later(right, POWER), binding: PRODUCT }
          : { text: divide(first(left, SUM), first(right, SUM)), binding: POWER };
      case "square": {
        let [base, exponent] = [left, 2];
        for (; notation.mergesPowers && isSquare(base); exponent *= 2) [base] = base.children;
        return { text: notation.power(first(base, ATOM), exponent), binding: POWER };
      }
      default:
        return { text: notation.call(name, first(left, SUM)), binding: ATOM };
    }
  }

  return piece(formula).text;
}

/** A string literal that means the same in JavaScript and Python, on one line and safe for a terminal. */
export function literal(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\p{Cc}\u2028\u2029]/gu, escaped);
}

/** As people type it: `2.5*x^2/log("temp %")`. */
export const PLAIN: Notation = {
  input: (name) => (/^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name) ? name : literal(name)),
  number(value) {
    const [plain, scientific] = [String(value), value.toExponential()];
    return scientific.length + 2 < plain.length ? scientific : plain;
  },
  call: (name, argument) => `${name}(${argument})`,
  power: (base, exponent) => `${base}^${exponent}`,
  mergesPowers: true,
  times: (left, right) => `${left}*${right}`,
  divide: "/",
  parentheses: (inner) => `(${inner})`,
};
