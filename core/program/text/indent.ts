import type { Program } from "../program.ts";
import { nameToken } from "./text-form.ts";

/** Deeper calls are indented no further, so that the text grows only as the program does. */
const DEEPEST_INDENT = 40;

/** A program's text, with each call that is wider than `width` broken into a line for each argument. It parses as the same program. */
export function indented(program: Program, width = 80): string {
  function write(node: Program, indent: number): string {
    // A node takes at least two characters.
    const line = node.children.length === 0 || 2 * node.size <= width ? String(node) : undefined;
    if (line && (node.children.length === 0 || indent + line.length <= width)) return line;
    const inner = Math.min(indent + 2, DEEPEST_INDENT);
    const args = node.children.map((child) => `\n${" ".repeat(inner)}${write(child, inner)}`);
    return `(${nameToken(node.name)}${args.join("")})`;
  }
  return write(program, 0);
}
