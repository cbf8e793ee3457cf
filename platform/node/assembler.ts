import { createRequire } from "node:module";

/** Turns WebAssembly text into bytes. Only a problem with a kernel pays for loading the assembler. */
export function compile(text: string): Uint8Array {
  return createRequire(import.meta.url)("watr/compile").default(text);
}
