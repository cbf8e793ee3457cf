/**
 * A truth table within an array of words, one bit a case: twice the index at which it starts, plus 1 if it is to be
 * read inverted. So `table ^ 1` negates a table without touching its words.
 */
export type Table = number;

/** Every array of tables starts with one of all zeros. */
export const FALSE: Table = 0;
export const TRUE: Table = 1;

export function tableAt(start: number): Table {
  return start << 1;
}

export function startOf(table: Table): number {
  return table >> 1;
}

export function not(table: Table): Table {
  return table ^ 1;
}

function inversion(table: Table): number {
  return -(table & 1);
}

/** Writes `left and right` from `start`, which may be where either of them lies. */
export function writeAnd(words: Int32Array, length: number, start: number, left: Table, right: Table): void {
  const a = startOf(left);
  const b = startOf(right);
  const flipA = inversion(left);
  const flipB = inversion(right);
  for (let word = 0; word < length; word++) words[start + word] = (words[a + word] ^ flipA) & (words[b + word] ^ flipB);
}

/** Writes `test ? yes : no` from `start`, which may be where any of them lies. */
export function writeIf(words: Int32Array, length: number, start: number, test: Table, yes: Table, no: Table): void {
  const t = startOf(test);
  const a = startOf(yes);
  const b = startOf(no);
  const flipT = inversion(test);
  const flipA = inversion(yes);
  const flipB = inversion(no);
  for (let word = 0; word < length; word++) {
    words[start + word] = choose(words[t + word] ^ flipT, words[a + word] ^ flipA, words[b + word] ^ flipB);
  }
}

/** The bits of `yes` where `test` has a 1, and of `no` elsewhere. */
export function choose(test: number, yes: number, no: number): number {
  return no ^ (test & (yes ^ no));
}

/** In how many bits a table differs from the words of `answers` that begin at `from`. */
export function countDifferences(
  words: Int32Array,
  length: number,
  table: Table,
  answers: Int32Array,
  from: number,
): number {
  const start = startOf(table);
  const flip = inversion(table);
  let count = 0;
  for (let word = 0; word < length; word++) count += countOnes(words[start + word] ^ flip ^ answers[from + word]);
  return count;
}

function countOnes(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

const BITS_WITHIN_WORD = [0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000];

/** One bit of the case's number, for each of the 32 cases in a word of a table. */
export function caseBit(bit: number, word: number): number {
  return bit < 5 ? BITS_WITHIN_WORD[bit] | 0 : -((word >> (bit - 5)) & 1);
}
