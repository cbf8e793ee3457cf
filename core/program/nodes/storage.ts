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

/** Touching fresh pages takes an eighth of a short run, so memories are used again until they are collected. */
let spares: WeakRef<Storage>[] = [];
/** A forest that is larger lives long enough for that not to matter. */
const LARGEST_SPARE = 2 ** 22;

export function plainStorage(length: number): Storage {
  const words = new Int32Array(length);
  return { words, kernel: PLAIN, handle: words };
}

export const isWorthRecycling = ({ kernel, words }: Storage): boolean =>
  kernel !== PLAIN && words.length <= LARGEST_SPARE;

/** Gives up a storage that nothing reads any more. */
export function recycle(storage: Storage): void {
  if (isWorthRecycling(storage)) spares.push(new WeakRef(storage));
}

/** In a WebAssembly memory of its own, which may hold old words. Where there is none to be had, as past 4 GB, the same kernel runs uncompiled. */
export function compiledStorage(length: number): Storage {
  const pages = Math.ceil(length / PAGE_WORDS);
  const spare = spares.findLast((one) => one.deref()?.words.length === pages * PAGE_WORDS)?.deref();
  spares = spares.filter((one) => ![spare, undefined].includes(one.deref()));
  if (spare) return spare;
  try {
    // It never grows: once any buffer has been detached, V8 checks for that at each access to every typed array.
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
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
