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

export async function toJavaScript(path: string, text: string): Promise<string> {
  if (!COMPILED.test(path)) return text;
  const { transform } = await import("esbuild");
  return (await transform(text, compilerOptions(path))).code;
}
