import { pow } from "../../core/math.ts";
import type { Node } from "../../core/program/forest.ts";
import { type Raised, writeProduct } from "../algebra/products.ts";
import type { Syntax } from "../algebra/syntax.ts";
import type { Fitter } from "./fitter.ts";
import { zeroExponents } from "./rows.ts";
import { BRACKET } from "./shapes.ts";
import {
  copyOf,
  type Factor,
  factor,
  type Power,
  type Product,
  power,
  powerLaw,
  productsIn,
  type Template,
} from "./template.ts";

const NEARLY_ONE = 0.1;

const isOddNumber = (value: number): boolean => Math.abs(value) % 2 === 1;

/**
 * A template as an ordinary formula, in the shortest form that moving powers in and out of its brackets gives.
 * Nothing if the functions cannot express it.
 * @param columns What each of the template's columns stands for.
 */
export function formulaOf(
  syntax: Syntax,
  columns: readonly Node[],
  fitter: Fitter,
  fitted: Template,
): Node | undefined {
  const { forest } = syntax;
  const { units, signs } = fitter.rows;
  const zeros = zeroExponents(fitter.rows);
  let template = copyOf(fitted);
  const changesSign = new Set<Factor>();
  for (const product of productsIn(template)) {
    for (const inner of product.factors) {
      const values = fitter.valuesOf([powerLaw(1, [], [factor(inner.shape, inner.argument)])]);
      if (inner.shape === BRACKET && values.every((value) => value <= 0)) {
        for (const { coefficient } of inner.argument) coefficient.value *= -1;
        if (inner.power.isOdd) product.coefficient.value *= -1;
      } else if (values.some((value) => value < 0)) changesSign.add(inner);
    }
  }
  for (const product of productsIn(template)) {
    if (product.powers.length === 0) product.powers.push(...zeros.map(() => power(0)));
    for (const [column, own] of product.powers.entries()) product.coefficient.value /= pow(units[column], own.value);
  }
  if (template.length > 1) template = [powerLaw(1, zeros, [factor(BRACKET, template)])];

  /** While forms are compared, a coefficient that may yet be rounded to 1 counts as that. */
  let isDraft = true;

  function raise(base: Node, { value, isOdd }: Power, isSigned: boolean): Raised[] {
    if (!isSigned || (Number.isInteger(value) && isOddNumber(value) === isOdd)) return [{ base, exponent: value }];
    const rest = value - Number(isOdd);
    const magnitude = syntax.has("abs")
      ? { base: syntax.apply("abs", base), exponent: rest }
      : { base: syntax.apply("*", base, base), exponent: rest / 2 };
    return [{ base, exponent: Number(isOdd) }, magnitude];
  }

  function writeTerm({ powers, factors }: Product, coefficient: number): Node | undefined {
    const parts = powers.flatMap((own, column) => raise(columns[column], own, signs[column] !== undefined));
    for (const own of factors) {
      const inner = writeSum(own.argument);
      if (inner === undefined) return undefined;
      parts.push(...raise(own.shape.write(syntax, inner), own.power, changesSign.has(own)));
    }
    return Number.isFinite(coefficient) ? writeProduct(syntax, coefficient, parts) : undefined;
  }

  function writeSum(sum: Template): Node | undefined {
    let total: Node | undefined;
    for (const product of sum.toSorted((a, b) => Math.sign(b.coefficient.value) - Math.sign(a.coefficient.value))) {
      const fitted = product.coefficient.value;
      const value = isDraft && Math.abs(Math.abs(fitted) - 1) < NEARLY_ONE ? Math.sign(fitted) : fitted;
      const subtracts = total !== undefined && value < 0 && syntax.has("-");
      const term = writeTerm(product, subtracts ? -value : value);
      if (term === undefined) return undefined;
      total = total === undefined ? term : syntax.apply(subtracts ? "-" : "+", total, term);
    }
    return total;
  }

  /** Takes these powers of the columns out of a bracket. */
  function takeOut(product: Product, { argument, power }: Factor, exponents: readonly number[], sign: 1 | -1): void {
    for (const [column, exponent] of exponents.entries()) {
      const flips = isOddNumber(exponent) && Number.isInteger(power.value) && isOddNumber(power.value) === power.isOdd;
      for (const { powers } of argument) {
        powers[column].value -= sign * exponent;
        if (flips) powers[column].isOdd = !powers[column].isOdd;
      }
      product.powers[column].value += sign * exponent * power.value;
      if (flips && power.isOdd) product.powers[column].isOdd = !product.powers[column].isOdd;
    }
  }

  const size = (): number => {
    const node = writeSum(template);
    return node === undefined ? Number.POSITIVE_INFINITY : forest.size(node);
  };
  let least = size();
  for (let before = Number.NaN; before !== least; ) {
    before = least;
    for (const product of productsIn(template)) {
      for (const bracket of product.factors.filter(({ shape }) => shape === BRACKET)) {
        const inside = bracket.argument.map(({ powers }) => powers.map(({ value }) => value));
        const lowest = zeros.map((_, column) => Math.min(...inside.map((exponents) => exponents[column])));
        const singly = inside.flatMap((exponents) => exponents.map((value, column) => zeros.with(column, value)));
        const options = [lowest, ...inside, ...singly].filter(
          (exponents) =>
            exponents.every((value) => Number.isInteger(2 * value)) && exponents.some((value) => value !== 0),
        );
        for (const exponents of options) {
          const saved = product.powers.map(({ value }) => value);
          takeOut(product, bracket, exponents, 1);
          const found = size();
          if (found < least) {
            least = found;
            break;
          }
          takeOut(product, bracket, exponents, -1);
          for (const [column, value] of saved.entries()) product.powers[column].value = value;
        }
      }
    }
  }
  isDraft = false;
  return writeSum(template);
}
