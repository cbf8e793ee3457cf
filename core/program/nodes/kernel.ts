// The loops that build and find nodes. They run as they stand, or as the WebAssembly that `npm run kernel` compiles from
// this file, so they keep to what TypeScript and AssemblyScript share: whole numbers, and one array of words.
import { clear, get, type Int, set, times, type Words } from "./words.ts";

// The array has these figures, two paths, the records, the table, the marks and the survivors.
export const COUNT = 0;
export const CAPACITY = 1;
export const STRIDE = 2;
export const TAG_WORDS = 3;
/** The symbol that roots several trees, and adds nothing to a depth. */
export const TUPLE = 4;
export const BUCKETS = 5;
const ENTRIES = 6;
/** How far down the last descent went. */
export const LEVELS = 7;

const DEEPEST_RECORD = 1023;
const LARGEST_RECORD = 1 << 26;

/** Two paths, which have a node and the slot taken from it for each level. */
export const PATHS = 16;
export const PATH_WORDS = 2 * (DEEPEST_RECORD + 1);
export const RECORDS = PATHS + 2 * PATH_WORDS;

// A node is one record, so that visiting it touches one cache line.
export const HEADER = 0; // symbol: 16 bits, arity: 5 bits, depth: 10 bits
export const SIZE = 1;
export const FUNCTIONS = 2;
const FIRST_PARENT = 3; // the first node whose youngest child this is
export const SLOTS = 4; // the children, or the two halves of a constant; then any words of tag

const NONE = -1;
/** Of a bucket. The others spare most looks at a node that is no twin, each of which would miss the cache. */
const NODE_BITS = (1 << 29) - 1;
/** In place of a node that its record could not describe. */
export const TOO_LARGE = -1;

function recordOf(node: Int, stride: Int): Int {
  return (RECORDS + times(node, stride)) | 0;
}

/** Room for twice the capacity in buckets, each empty (0) or a node plus 1, under the top bits of its key. */
export function tableIn(words: Words): Int {
  return RECORDS + get(words, CAPACITY) * get(words, STRIDE);
}

/** The marks and the survivors each have a word for every node. */
export function marksIn(words: Words): Int {
  return tableIn(words) + 2 * get(words, CAPACITY);
}

export function survivorsIn(words: Words): Int {
  return marksIn(words) + get(words, CAPACITY);
}

function arityIn(header: Int): Int {
  return (header >> 16) & 31;
}

/** How many slots tell a node from others with its header. A terminal that is no constant has two of zero. */
function slotsIn(header: Int): Int {
  const arity = arityIn(header);
  return arity === 0 ? 2 : arity;
}

/** Without a branch, which the processor would guess wrongly half the time. */
function larger(a: Int, b: Int): Int {
  const gap = (a - b) | 0;
  return (a - (gap & (gap >> 31))) | 0;
}

/** Whether the records that start at these two words are equal. */
function areTwins(words: Words, a: Int, b: Int, stride: Int): boolean {
  const header = get(words, a);
  let difference = header ^ get(words, b);
  for (let word = SLOTS + slotsIn(header) - 1; word >= SLOTS; word--)
    difference |= get(words, a + word) ^ get(words, b + word);
  for (let word = stride - get(words, TAG_WORDS); word < stride; word++)
    difference |= get(words, a + word) ^ get(words, b + word);
  return difference === 0;
}

function mixed(key: Int, word: Int): Int {
  return times(key ^ (key >>> 15) ^ word, -0x61c8864f);
}

/** Open addressing, at most half full. */
function enterInTable(words: Words, node: Int, stride: Int): Int {
  const record = recordOf(node, stride);
  const table = tableIn(words);
  const buckets = get(words, BUCKETS);
  let key = get(words, record);
  for (let word = SLOTS + slotsIn(key) - 1; word >= SLOTS; word--) key = mixed(key, get(words, record + word));
  for (let word = stride - get(words, TAG_WORDS); word < stride; word++) key = mixed(key, get(words, record + word));
  let bucket = (key ^ (key >>> 15)) & (buckets - 1);
  for (; get(words, table + bucket) !== 0; bucket = (bucket + 1) & (buckets - 1)) {
    const entry = get(words, table + bucket);
    const other = (entry & NODE_BITS) - 1;
    if (((entry ^ key) & ~NODE_BITS) === 0 && areTwins(words, recordOf(other, stride), record, stride)) return other;
  }
  set(words, table + bucket, (key & ~NODE_BITS) | (node + 1));
  set(words, ENTRIES, get(words, ENTRIES) + 1);
  if (2 * get(words, ENTRIES) > buckets) growTable(words, stride);
  return node;
}

function growTable(words: Words, stride: Int): void {
  const table = tableIn(words);
  const kept = marksIn(words);
  const buckets = get(words, BUCKETS);
  let count = 0;
  for (let bucket = 0; bucket < buckets; bucket++) {
    const entry = get(words, table + bucket);
    if (entry !== 0) set(words, kept + count++, (entry & NODE_BITS) - 1);
  }
  set(words, BUCKETS, buckets < get(words, CAPACITY) ? 4 * buckets : 2 * buckets);
  emptyTable(words);
  for (let place = 0; place < count; place++) enterInTable(words, get(words, kept + place), stride);
}

function emptyTable(words: Words): void {
  clear(words, tableIn(words), get(words, BUCKETS));
  set(words, ENTRIES, 0);
}

/**
 * Makes a node findable and gives it, or gives the equal node that already is. Most nodes are the first parent of their
 * youngest child, and are found there without a cache miss.
 */
function enter(words: Words, node: Int, youngest: Int, stride: Int): Int {
  const record = recordOf(node, stride);
  set(words, record + FIRST_PARENT, NONE);
  if (youngest !== NONE) {
    const link = recordOf(youngest, stride) + FIRST_PARENT;
    const firstParent = get(words, link);
    if (firstParent === NONE) {
      set(words, link, node);
      return node;
    }
    if (areTwins(words, recordOf(firstParent, stride), record, stride)) return firstParent;
  }
  return enterInTable(words, node, stride);
}

/** Completes the *draft*, or record after the last, and keeps it if it has no twin. `label` is a header without a depth. */
function intern(words: Words, label: Int, size: Int, functions: Int, deepest: Int, youngest: Int, stride: Int): Int {
  const count = get(words, COUNT);
  const draft = recordOf(count, stride);
  const depth = (label & 0xffff) === get(words, TUPLE) ? deepest : deepest + 1;
  if (depth > DEEPEST_RECORD || size > LARGEST_RECORD) return TOO_LARGE;
  set(words, draft, label | (depth << 21));
  set(words, draft + SIZE, size);
  set(words, draft + FUNCTIONS, functions);
  const node = enter(words, count, youngest, stride);
  if (node === count) set(words, COUNT, count + 1);
  return node;
}

/** The node whose slots and tag are in the draft. */
export function add(words: Words, symbol: Int, arity: Int): Int {
  const stride = get(words, STRIDE);
  const draft = recordOf(get(words, COUNT), stride);
  let size = 1;
  let functions = arity > 0 ? 1 : 0;
  let deepest = 0;
  let youngest = NONE;
  for (let slot = 0; slot < arity; slot++) {
    const child = get(words, draft + SLOTS + slot);
    const record = recordOf(child, stride);
    size += get(words, record + SIZE);
    functions += get(words, record + FUNCTIONS);
    deepest = larger(deepest, get(words, record) >> 21);
    youngest = larger(youngest, child);
  }
  return intern(words, symbol | (arity << 16), size, functions, deepest, youngest, stride);
}

/** The node at the top of a path, but with `subtree` at its end. There must be room for a node on each level. */
export function graft(words: Words, path: Int, levels: Int, subtree: Int): Int {
  const stride = get(words, STRIDE);
  const last = path + 2 * (levels - 1);
  const old = recordOf(get(words, recordOf(get(words, last), stride) + SLOTS + get(words, last + 1)), stride);
  const moreNodes = get(words, recordOf(subtree, stride) + SIZE) - get(words, old + SIZE);
  const moreFunctions = get(words, recordOf(subtree, stride) + FUNCTIONS) - get(words, old + FUNCTIONS);
  let child = subtree;
  for (let step = last; step >= path && child !== TOO_LARGE; step -= 2) {
    const from = recordOf(get(words, step), stride);
    const to = recordOf(get(words, COUNT), stride);
    const header = get(words, from);
    const arity = arityIn(header);
    const slot = get(words, step + 1);
    let deepest = get(words, recordOf(child, stride)) >> 21;
    let youngest = child;
    set(words, to + SLOTS + slot, child);
    // The siblings, going round from the child, so that no branch depends on its slot.
    for (let before = slot - 1; before > slot - arity; before--) {
      const word = SLOTS + before + (arity & (before >> 31));
      const sibling = get(words, from + word);
      set(words, to + word, sibling);
      deepest = larger(deepest, get(words, recordOf(sibling, stride)) >> 21);
      youngest = larger(youngest, sibling);
    }
    for (let word = stride - get(words, TAG_WORDS); word < stride; word++)
      set(words, to + word, get(words, from + word));
    const size = get(words, from + SIZE) + moreNodes;
    const functions = get(words, from + FUNCTIONS) + moreFunctions;
    child = intern(words, header & 0x1fffff, size, functions, deepest, youngest, stride);
  }
  return child;
}

/** Goes down to the function that has `rank` others before it in prefix order, and writes the path there. */
export function toFunction(words: Words, path: Int, root: Int, rank: Int): Int {
  const stride = get(words, STRIDE);
  let node = root;
  let step = path;
  for (let ahead = rank; ahead > 0; step += 2) {
    const record = recordOf(node, stride);
    // The step past the first child has no branch, as the processor could not guess it.
    const first = get(words, recordOf(get(words, record + SLOTS), stride) + FUNCTIONS);
    const past = (first - ahead) >> 31;
    ahead -= 1 + (first & past);
    let slot = past & 1;
    for (const last = arityIn(get(words, record)) - 1; last > 1 && slot > 0 && slot < last; slot++) {
      const within = get(words, recordOf(get(words, record + SLOTS + slot), stride) + FUNCTIONS);
      if (ahead < within) break;
      ahead -= within;
    }
    set(words, step, node);
    set(words, step + 1, slot);
    node = get(words, record + SLOTS + slot);
  }
  set(words, LEVELS, (step - path) >> 1);
  return node;
}

/** The same for a terminal. */
export function toTerminal(words: Words, path: Int, root: Int, rank: Int): Int {
  const stride = get(words, STRIDE);
  let node = root;
  let step = path;
  for (let ahead = rank; arityIn(get(words, recordOf(node, stride))) > 0; step += 2) {
    const slots = recordOf(node, stride) + SLOTS;
    let slot = 0;
    for (; ; slot++) {
      const child = recordOf(get(words, slots + slot), stride);
      const within = get(words, child + SIZE) - get(words, child + FUNCTIONS);
      if (ahead < within) break;
      ahead -= within;
    }
    set(words, step, node);
    set(words, step + 1, slot);
    node = get(words, slots + slot);
  }
  set(words, LEVELS, (step - path) >> 1);
  return node;
}

/** Lists the nodes that those marked with 1 reach, ascending, and counts them. One sweep from the top finds them all. */
export function listSurvivors(words: Words): Int {
  const stride = get(words, STRIDE);
  const marks = marksIn(words);
  const survivors = survivorsIn(words);
  const count = get(words, COUNT);
  for (let node = count - 1; node >= 0; node--) {
    if (get(words, marks + node) === 0) continue;
    const record = recordOf(node, stride);
    for (let slot = arityIn(get(words, record)) - 1; slot >= 0; slot--)
      set(words, marks + get(words, record + SLOTS + slot), 1);
  }
  let listed = 0;
  for (let node = 0; node < count; node++) {
    set(words, survivors + listed, node);
    listed += get(words, marks + node);
  }
  return listed;
}

/** Keeps only the survivors, and leaves each one's new number in place of its mark. */
export function renumber(words: Words, count: Int): void {
  const stride = get(words, STRIDE);
  const renamed = marksIn(words);
  const survivors = survivorsIn(words);
  // No more nodes need the table than before, so it does not grow, which would write over the marks.
  emptyTable(words);
  for (let node = 0; node < count; node++) {
    const old = get(words, survivors + node);
    const from = recordOf(old, stride);
    const to = recordOf(node, stride);
    const arity = arityIn(get(words, from));
    set(words, renamed + old, node);
    set(words, to, get(words, from));
    set(words, to + SIZE, get(words, from + SIZE));
    set(words, to + FUNCTIONS, get(words, from + FUNCTIONS));
    let youngest = NONE;
    for (let word = SLOTS; word < SLOTS + arity; word++) {
      const child = get(words, renamed + get(words, from + word));
      set(words, to + word, child);
      youngest = larger(youngest, child);
    }
    for (let word = arity === 0 ? SLOTS : stride - get(words, TAG_WORDS); word < stride; word++)
      set(words, to + word, get(words, from + word));
    enter(words, node, youngest, stride);
  }
  set(words, COUNT, count);
}
