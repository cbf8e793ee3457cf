import { createRequire } from "node:module";
import type { TransformOptions } from "esbuild";

export const SCRIPT = /\.[cm]?[jt]sx?$/;

/** The scripts that Node cannot run as they are. */
export const COMPILED = /\.([cm]?ts|[jt]sx)$/;

/** Whether an import asks for this package, and so gets the copy that is running. */
export const isOwnName = (name: string): boolean => /^skerry($|\/)/.test(name);

export function compilerOptions(path: string): TransformOptions {
  const loader = path.endsWith("x") ? "tsx" : "ts";
  return { loader, target: `node${process.versions.node}`, sourcefile: path, sourcemap: "inline" };
}

/** For what is found only as the module runs, where nothing can be awaited. */
export function compileNow(text: string, options: TransformOptions): string {
  return esbuild().transformSync(text, options).code;
}

/** Loaded on demand, and by `require`, since `import` would first search its text for exports. */
export function esbuild(): typeof import("esbuild") {
  return createRequire(import.meta.url)("esbuild");
}
