import { createRequire } from "node:module";

/** Compiles WebAssembly text. */
export function assemble(text: string): WebAssembly.Module {
  // Required here and not imported, so that only a problem with a kernel pays for loading the assembler.
  const compile: typeof import("watr/compile").default = createRequire(import.meta.url)("watr/compile").default;
  return new WebAssembly.Module(Uint8Array.from(compile(text)));
}
