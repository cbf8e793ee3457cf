/** WebAssembly text: an expression, or statements. Unless a name says otherwise, values are two doubles (f64x2). */
export type Wat = string;

export const VECTOR_BYTES = 16;

export function op(name: string): (...operands: Wat[]) => Wat {
  return (...operands) => `(${name} ${operands.join(" ")})`;
}

export const add = op("f64x2.add");
export const subtract = op("f64x2.sub");
export const multiply = op("f64x2.mul");
export const divide = op("f64x2.div");
export const abs = op("f64x2.abs");
export const sqrt = op("f64x2.sqrt");
export const less = op("f64x2.lt");
export const equal = op("f64x2.eq");
export const and = op("v128.and");
export const or = op("v128.or");
/** The first operand, or 0 in the lanes where the second holds. */
export const zeroWhere = op("v128.andnot");

export const choose = (mask: Wat, yes: Wat, no: Wat): Wat => `(v128.bitselect ${yes} ${no} ${mask})`;
/** The magnitude of the first with the sign of the second. */
export const withSignOf = (value: Wat, signed: Wat): Wat => choose(both(-0), signed, value);
export const get = (name: string): Wat => `(local.get $${name})`;
export const set = (name: string, value: Wat): Wat => `(local.set $${name} ${value})`;
export const int = (value: number): Wat => `(i32.const ${value})`;
export const advance = (name: string, bytes: Wat): Wat => set(name, `(i32.add ${get(name)} ${bytes})`);
export const load = (address: string, offset = 0): Wat => `(v128.load offset=${offset} ${get(address)})`;
export const store = (address: string, offset: number, value: Wat): Wat =>
  `(v128.store offset=${offset} ${get(address)} ${value})`;

export function bitsOf(value: number): bigint {
  return new BigUint64Array(Float64Array.of(value).buffer)[0];
}

export const bothBits = (bits: bigint): Wat => `(v128.const i64x2 ${bits} ${bits})`;
export const both = (value: number): Wat => bothBits(bitsOf(value));

/** Adding this to a small number rounds it to a whole one, which is then the low bits of the sum. */
export const ROUNDER = 1.5 * 2 ** 52;

export function locals(type: string, names: string): Wat {
  return names.replace(/\S+/g, (name) => `(local $${name} ${type})`);
}

export function repeat(count: number, code: (index: number) => Wat): Wat {
  return Array.from({ length: count }, (_, index) => code(index)).join("\n");
}

/** Runs the body, at least once, moving the local `cursor` on by `step` until it reaches the local `end`. */
export function loop(cursor: string, step: number, body: Wat): Wat {
  return `(loop $next ${body} ${advance(cursor, int(step))} (br_if $next (i32.lt_u ${get(cursor)} ${get("end")})))`;
}

/**
 * A polynomial by Estrin's scheme, whose products do not wait for each other as Horner's do.
 * @param coefficients From the constant term up.
 * @param powers x, x², x⁴, …
 */
export function polynomial(coefficients: readonly Wat[], powers: readonly Wat[]): Wat {
  if (coefficients.length === 1) return coefficients[0];
  const level = 31 - Math.clz32(coefficients.length - 1);
  const [low, high] = [coefficients.slice(0, 1 << level), coefficients.slice(1 << level)];
  return add(polynomial(low, powers), multiply(powers[level], polynomial(high, powers)));
}
