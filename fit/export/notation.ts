import type { Program } from "../../core/program/program.ts";
import type { RegressionFunction, Writer, Written } from "../../problems/regression/regression-function.ts";

/** How one language writes the parts of a formula. Every piece that it is given has its parentheses already. */
export interface Notation {
  /** What a function's `spellings` know it by. */
  readonly name: string;
  input(name: string): string;
  /** Never negative. */
  number(value: number): string;
  /** What to call for a function that has no spelling of its own. */
  callee(name: string): string;
  power(base: string, exponent: string): string;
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

/** Writes a formula so that it is computed in the order of its tree, which keeps its rounding the same. */
export function written(formula: Program, functions: readonly RegressionFunction[], notation: Notation): string {
  const first = (operand: Program, binding: number): string => enclosed(piece(operand), binding);
  // A minus sign may only begin an expression.
  const later = (operand: Program, binding: number): string => {
    const found = piece(operand);
    return enclosed(found.text.startsWith("-") ? { ...found, binding: SUM } : found, binding);
  };
  const enclosed = ({ text, binding }: Written, needed: number): string =>
    binding < needed ? notation.parentheses(text) : text;

  const { divide, mergesPowers } = notation;
  const records = new Map(functions.map((record) => [record.name, record]));
  const writer: Writer = {
    mergesPowers,
    sum(left, sign, right) {
      const isDeduction = sign === "+" && right.value !== undefined && right.value < 0;
      const rest = isDeduction ? `- ${notation.number(-right.value)}` : `${sign} ${later(right, PRODUCT)}`;
      return { text: `${first(left, SUM)} ${rest}`, binding: SUM };
    },
    product(left, right) {
      // A spreadsheet takes -x^2 for (-x)^2, so a power keeps its parentheses.
      const text =
        left.value === -1 ? `-${later(right, ATOM)}` : notation.times(first(left, PRODUCT), later(right, POWER));
      return { text, binding: PRODUCT };
    },
    quotient: (above, below) =>
      typeof divide === "string"
        ? { text: first(above, PRODUCT) + divide + later(below, POWER), binding: PRODUCT }
        : { text: divide(first(above, SUM), first(below, SUM)), binding: POWER },
    power(base, exponent) {
      // A notation that lays out fractions also sets an exponent apart.
      const needed = typeof divide === "string" ? ATOM : SUM;
      const raised =
        typeof exponent === "number" ? `${exponent}` : enclosed(thirds(exponent) ?? piece(exponent), needed);
      return { text: notation.power(first(base, ATOM), raised), binding: POWER };
    },
  };

  /** Dividing gives the very same number as the endless decimal does. */
  function thirds({ value = 0 }: Program): Written | undefined {
    const count = Math.round(3 * value);
    if (Number.isInteger(value) || count / 3 !== value) return undefined;
    return {
      text: `${count < 0 ? "-" : ""}${notation.number(Math.abs(count))}/${notation.number(3)}`,
      binding: PRODUCT,
    };
  }

  function piece({ name, value, children }: Program): Written {
    if (value !== undefined) {
      const text = notation.number(Math.abs(value));
      if (value < 0 || Object.is(value, -0)) return { text: `-${text}`, binding: PRODUCT };
      return { text, binding: /^[\d.]+$/.test(text) ? ATOM : POWER };
    }
    if (children.length === 0) return { text: notation.input(name), binding: ATOM };
    const { write, spellings } = records.get(name) as RegressionFunction;
    if (write && !spellings?.[notation.name]) return write(writer, children[0], children[children.length - 1]);
    const operands = children.map((child) => first(child, SUM));
    const spelling = spellings?.[notation.name] ?? notation.callee(name);
    const text =
      typeof spelling === "string" ? spelling + notation.parentheses(operands.join(", ")) : spelling(...operands);
    return { text, binding: ATOM };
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
  name: "plain",
  input: (name) => (/^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name) ? name : literal(name)),
  number(value) {
    const [plain, scientific] = [String(value), value.toExponential()];
    return scientific.length + 2 < plain.length ? scientific : plain;
  },
  callee: (name) => name,
  power: (base, exponent) => `${base}^${exponent}`,
  mergesPowers: true,
  times: (left, right) => `${left}*${right}`,
  divide: "/",
  parentheses: (inner) => `(${inner})`,
};
