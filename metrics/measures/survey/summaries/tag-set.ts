import type { Forest } from "../../../../core/program/forest.ts";

/** Tags as bits, 32 consecutive ones to a word. Those of a subtree are consecutive, so most words are full. */
export interface TagSet {
  /** Each word's first tag, over 32. They are in no particular order. */
  readonly keys: Float64Array;
  readonly words: Int32Array;
}

/** The tags of the nodes that the programs reach. */
export function tagsOf(forest: Forest, roots: Int32Array): TagSet {
  const reached = new Uint8Array(forest.count);
  for (let index = 0; index < roots.length; index++) reached[roots[index]] = 1;
  const words = new Map<number, number>();
  let [key, word] = [0, 0];
  // Children lie below their parents, and mostly next to nodes with tags near their own.
  for (let node = forest.count - 1; node >= 0; node--) {
    if (reached[node] === 0) continue;
    for (let slot = forest.arity(node) - 1; slot >= 0; slot--) reached[forest.child(node, slot)] = 1;
    const tag = forest.tag(node);
    if (tag === 0) continue;
    if (Math.floor(tag / 32) !== key) {
      addWord(words, key, word);
      [key, word] = [Math.floor(tag / 32), 0];
    }
    word |= 1 << (tag & 31);
  }
  addWord(words, key, word);
  return tagSetOf(words);
}

export function mergeTagSets(a: TagSet, b: TagSet): TagSet {
  const both = new Map<number, number>();
  for (const { keys, words } of [a, b]) {
    for (let index = 0; index < keys.length; index++) addWord(both, keys[index], words[index]);
  }
  return tagSetOf(both);
}

export function tagCount({ words }: TagSet): number {
  let count = 0;
  for (let word of words) for (; word !== 0; word &= word - 1) count++;
  return count;
}

function addWord(words: Map<number, number>, key: number, word: number): void {
  if (word !== 0) words.set(key, word | (words.get(key) ?? 0));
}

function tagSetOf(words: Map<number, number>): TagSet {
  return { keys: Float64Array.from(words.keys()), words: Int32Array.from(words.values()) };
}
