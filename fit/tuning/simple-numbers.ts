/** A number that has a short exact form. */
export interface SimpleNumber {
  readonly value: number;
  /** Such as `1/3`, `4π` or `1/√(2π)`. */
  readonly form: string;
}

const LARGEST_PART = 16;

let known: SimpleNumber[] | undefined;

function fractions(): SimpleNumber[] {
  const parts = Array.from({ length: LARGEST_PART }, (_, index) => index + 1);
  const pairs = parts.flatMap((below) => parts.map((above) => [above, below]));
  return [0, 1, -1, 2, -2].flatMap((power) => {
    const pi = Math.abs(power) === 2 ? { value: Math.PI * Math.PI, sign: "π²" } : { value: Math.PI, sign: "π" };
    return pairs.flatMap(([above, below]) => {
      const value = ((power > 0 ? pi.value : 1) * above) / ((power < 0 ? pi.value : 1) * below);
      const top = power > 0 ? `${above > 1 ? above : ""}${pi.sign}` : `${above}`;
      const bottom = power < 0 ? (below > 1 ? `(${below}${pi.sign})` : pi.sign) : `${below}`;
      const form = bottom === "1" ? top : `${top}/${bottom}`;
      const root = top === "1" ? `1/√${bottom}` : /^(\d+|π)$/.test(form) ? `√${form}` : `√(${form})`;
      const hasRoot = Math.abs(power) < 2 && Math.max(above, below) <= 8;
      return [{ value, form }, ...(hasRoot ? [{ value: Math.sqrt(value), form: root }] : [])];
    });
  });
}

/** The simplest fraction, multiple of a power of π, or root of those, that lies within this share of the number. */
export function simpleNumberNear(value: number, tolerance: number): SimpleNumber | undefined {
  known ??= fractions().sort((a, b) => a.form.length - b.form.length);
  const found = known.find((simple) => Math.abs(simple.value - Math.abs(value)) <= tolerance * simple.value);
  return found && (value < 0 ? { value: -found.value, form: `-${found.form}` } : found);
}

export const digitsOf = (value: number): number =>
  Math.abs(value)
    .toExponential()
    .replace(/\.|e.*/g, "").length;
