import type { Shape } from "./shapes.ts";

// A template is a formula in which every constant has become a power law, c·x₁^a₁·x₂^a₂…, with real exponents.
// Which column belongs where is then found by calculus, and only the few shapes are left to search.

export interface Parameter {
  value: number;
  isFree: boolean;
}

/** |x| to this power, with the sign of x if it is odd. */
export interface Power extends Parameter {
  isOdd: boolean;
}

export interface Factor {
  shape: Shape;
  argument: Template;
  readonly power: Power;
}

export interface Product {
  /** For columns that have been divided by their geometric means. */
  readonly coefficient: Parameter;
  /** One for each column, or none for a plain number. */
  readonly powers: Power[];
  readonly factors: Factor[];
}

/** A sum. */
export type Template = Product[];

export const power = (value: number, isOdd = false, isFree = true): Power => ({ value, isFree, isOdd });

export function powerLaw(coefficient: number, exponents: readonly number[], factors: Factor[] = []): Product {
  const powers = exponents.map((exponent) => power(exponent, Math.abs(exponent) % 2 === 1));
  return { coefficient: { value: coefficient, isFree: true }, powers, factors };
}

/** The 1 in (1 + …). It is not fitted, as the product outside takes any scale. */
export const one = (): Product => ({ coefficient: { value: 1, isFree: false }, powers: [], factors: [] });

export const factor = (shape: Shape, argument: Template, exponent = 1): Factor => ({
  shape,
  argument,
  power: power(exponent, exponent !== 2, shape.hasPower),
});

export function copyOf(template: Template): Template {
  return template.map(({ coefficient, powers, factors }) => ({
    coefficient: { value: coefficient.value, isFree: coefficient.isFree },
    powers: powers.map(copyOfPower),
    factors: factors.map(({ shape, argument, power }) => ({
      shape,
      argument: copyOf(argument),
      power: copyOfPower(power),
    })),
  }));
}

const copyOfPower = ({ value, isOdd, isFree }: Power): Power => power(value, isOdd, isFree);

/** The template and every sum inside it. */
export function sumsIn(template: Template): Template[] {
  return [template, ...template.flatMap(({ factors }) => factors.flatMap(({ argument }) => sumsIn(argument)))];
}

export const productsIn = (template: Template): Product[] => sumsIn(template).flat();
export const factorsIn = (template: Template): Factor[] => productsIn(template).flatMap(({ factors }) => factors);
export const powerLawsIn = (template: Template): Product[] =>
  productsIn(template).filter(({ powers }) => powers.length > 0);

/** All that can be fitted, less the coefficients. */
export function exponentsIn(template: Template): Power[] {
  const ofFactors = factorsIn(template).flatMap(({ shape, power }) => (shape.hasPower ? [power] : []));
  return [...productsIn(template).flatMap(({ powers }) => powers), ...ofFactors];
}

/** The same for templates that differ only in their numbers. */
export function outlineOf(template: Template): string {
  const ofFactor = ({ shape, argument, power }: Factor): string =>
    `${shape.name}${power.isOdd ? "" : "²"}(${outlineOf(argument)})`;
  return template
    .map(({ powers, factors }) => (powers.length > 0 ? "x" : "c") + factors.map(ofFactor).sort().join(""))
    .sort()
    .join("+");
}
