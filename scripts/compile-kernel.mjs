// Compiles the forest's kernel to WebAssembly. The result is committed, so that the source runs without a build.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const inNodes = (name) => new URL(`../core/program/nodes/${name}`, import.meta.url);

/** What words.ts is to JavaScript. The words are the whole of the instance's memory. */
const WORDS = `
type Int = i32;
type Words = i32;
@inline function get(words: Words, at: Int): Int { return load<i32>(at << 2); }
@inline function set(words: Words, at: Int, value: Int): void { store<i32>(at << 2, value); }
@inline function clear(words: Words, at: Int, count: Int): void { memory.fill(at << 2, 0, count << 2); }
@inline function times(a: Int, b: Int): Int { return a * b; }
`;

/** The text of compiled-kernel.ts. */
export async function compiledKernel() {
  const source = readFileSync(inNodes("kernel.ts"), "utf8")
    .replace(/^import .*$/m, "")
    .replaceAll(/^export (?=const|function \w+In\()/gm, "")
    // Node 20 inlines nothing in WebAssembly by itself. The table's two functions call each other.
    .replaceAll(/^function (?!enterInTable|growTable)/gm, "@inline function ");
  const options = { optimizeLevel: 3, runtime: "stub", importMemory: true, noExportMemory: true, noAssert: true };
  const { error, stderr, binary } = await asc.compileString(WORDS + source, options);
  if (error) throw new Error(stderr.toString());
  return `// Written by \`npm run kernel\` from kernel.ts.
export const COMPILED_KERNEL: string =
  "${Buffer.from(binary).toString("base64")}";
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(inNodes("compiled-kernel.ts"), await compiledKernel());
