// All that kernel.ts may import. scripts/compile-kernel.mjs has the same for WebAssembly.

/** A whole number of 32 bits. */
export type Int = number;
export type Words = Int32Array;

export const get = (words: Words, at: Int): Int => words[at];

export function set(words: Words, at: Int, value: Int): void {
  words[at] = value;
}

export function clear(words: Words, at: Int, count: Int): void {
  words.fill(0, at, at + count);
}

export const times = (a: Int, b: Int): Int => Math.imul(a, b);
