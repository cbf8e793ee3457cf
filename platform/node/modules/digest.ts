import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { dirname, relative, sep } from "node:path";
import type { Plugin } from "esbuild";
import type { LocalFiles } from "./local-files.ts";

const VERSION_2 = "2:";

const sha256 = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");
const withPlainLineEnds = (text: string): string => text.replaceAll("\r\n", "\n");

/** Of each file's text and its path from the entry's folder. The entry's own name plays no part. */
export function digestOf(entry: string, files: LocalFiles): string {
  const nameOf = (path: string): string => (path === entry ? "" : relative(dirname(entry), path).replaceAll(sep, "/"));
  const lines = [...files].map(([path, { text, imports }]) => {
    const targets = [...imports].map(([name, target]) => `${name} ${nameOf(target)}`).sort();
    return sha256([nameOf(path), withPlainLineEnds(text), targets]);
  });
  return VERSION_2 + sha256(lines.sort());
}

export const isVersion1 = (digest: string): boolean => !digest.startsWith(VERSION_2);

/**
 * The digest in checkpoints of Skerry 0.1: of the texts alone, and only of the files that are reached
 * by a path or a # name when every script is read as TypeScript. Nothing, if the module cannot be read so.
 */
export async function version1DigestOf(entry: string): Promise<string | undefined> {
  const { build, transform } = await import("esbuild");
  const texts: string[] = [];
  const plugin: Plugin = {
    name: "skerry",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^[^./#]/ }, ({ kind }) => (kind === "entry-point" ? undefined : { external: true }));
      onLoad({ filter: /./ }, async ({ path }) => {
        const text = await readFile(path, "utf8");
        texts.push(withPlainLineEnds(text));
        return /\.[cm]?[jt]s$/.test(path) ? { contents: (await transform(text, { loader: "ts" })).code } : undefined;
      });
    },
  };
  const options = { bundle: true, write: false, format: "esm", platform: "node", logLevel: "silent" } as const;
  return build({ ...options, entryPoints: [entry], plugins: [plugin] }).then(
    () => sha256(texts.sort()),
    () => undefined,
  );
}
