import { COMPILED_KERNEL } from "./compiled-kernel.ts";
import { add, graft, listSurvivors, renumber, toFunction, toTerminal } from "./kernel.ts";

const PLAIN = { add, graft, listSurvivors, renumber, toFunction, toTerminal };

/** An array of words, and the kernel that works on it. */
export interface Storage {
  readonly words: Int32Array;
  readonly kernel: typeof PLAIN;
  /** The kernel's first argument. A compiled one knows its memory, and would be slow to pass an array to. */
  readonly handle: Int32Array;
}

const PAGE_WORDS = 2 ** 14;
let compiled: WebAssembly.Module | undefined;

/** Touching fresh pages takes an eighth of a short run, so memories are used again. The oldest is first. */
const spares: Storage[] = [];
/** In all of them together: 32 MB. A forest that is larger lives long enough for fresh pages not to matter. */
const MOST_SPARE_WORDS = 2 ** 23;
/** This thread's that have not been collected, whichever runs they belong to. */
let memories = 0;
const collected = new FinalizationRegistry(() => memories--);

export function plainStorage(length: number): Storage {
  const words = new Int32Array(length);
  return { words, kernel: PLAIN, handle: words };
}

export const isWorthRecycling = ({ kernel, words }: Storage): boolean =>
  kernel !== PLAIN && words.length <= MOST_SPARE_WORDS;

/** Whether `compiledStorage` is likely to find one. */
export const hasMemory = (mostMemories: number): boolean => spares.length > 0 || memories < mostMemories;

/** Gives up a storage that nothing reads any more. */
export function recycle(storage: Storage): void {
  if (isWorthRecycling(storage)) spares.push(storage);
  while (spares.reduce((sum, { words }) => sum + words.length, 0) > MOST_SPARE_WORDS) spares.shift();
}

/**
 * In a WebAssembly memory of its own. One that is used again still holds its old words. Where none is to be had, as
 * past 4 GB, the same kernel runs uncompiled.
 * @param mostMemories For all of this thread's forests. It leaves addresses for problems, which have no other way.
 */
export function compiledStorage(length: number, mostMemories: number): Storage {
  const pages = Math.ceil(length / PAGE_WORDS);
  const spare = spares.findLastIndex(({ words }) => words.length === pages * PAGE_WORDS);
  if (spare >= 0) return spares.splice(spare, 1)[0];
  if (memories >= mostMemories) {
    // Once they are collected, there is room for one that fits.
    spares.length = 0;
    return plainStorage(length);
  }
  try {
    // It never grows: once any buffer has been detached, V8 checks for that at each access to every typed array.
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    memories++;
    collected.register(memory, undefined);
    compiled ??= new WebAssembly.Module(Uint8Array.from(atob(COMPILED_KERNEL), (byte) => byte.charCodeAt(0)));
    const { add, graft, listSurvivors, renumber, toFunction, toTerminal } = new WebAssembly.Instance(compiled, {
      env: { memory },
    }).exports as typeof PLAIN;
    const kernel = { add, graft, listSurvivors, renumber, toFunction, toTerminal };
    return { words: new Int32Array(memory.buffer), kernel, handle: 0 as never };
  } catch {
    return plainStorage(length);
  }
}
