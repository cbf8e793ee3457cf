import { compile } from "#platform/assembler";
import { InputError } from "../core/input-error.ts";

export const PAGE_BYTES = 2 ** 16;

/** Compiles WebAssembly text. */
export function assemble(text: string): WebAssembly.Module {
  return new WebAssembly.Module(Uint8Array.from(compile(text)));
}

/** Both sizes are in pages. Where addresses are scarce, a memory without a maximum would take 4 GiB of them. */
export function kernelMemory(initial: number, maximum = initial): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial, maximum });
  } catch (cause) {
    const remedy = "raise it, or start Node with --disable-wasm-trap-handler, which NODE_OPTIONS may also hold";
    throw new InputError(`WebAssembly could not reserve its memory. If \`ulimit -v\` sets a limit, ${remedy}`, {
      cause,
    });
  }
}
