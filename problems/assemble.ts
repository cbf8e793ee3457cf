import { compile } from "#platform/assembler";

/** Compiles WebAssembly text. */
export function assemble(text: string): WebAssembly.Module {
  return new WebAssembly.Module(Uint8Array.from(compile(text)));
}
