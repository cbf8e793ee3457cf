import { existsSync, realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire, isBuiltin } from "node:module";
import { isAbsolute, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { BuildFailure, Plugin, TransformFailure } from "esbuild";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { ownEntry } from "../own-package.ts";
import { COMPILED, compilerOptions, esbuild, isOwnName, SCRIPT } from "./syntax.ts";

/** A file of the user's own, as opposed to a package's. */
export interface LocalFile {
  readonly text: string;
  /** Its JavaScript, if it is a script. */
  readonly code?: string;
  /** By its syntax, so that no package.json is needed. */
  format?: "esm" | "cjs";
  /** The paths of the local files that it imports or requires, by the names that it calls them. */
  readonly imports: Map<string, string>;
}

/** By real path. */
export type LocalFiles = ReadonlyMap<string, LocalFile>;

/** Sets a file that is imported by name apart from those that only match the pattern of a computed import. */
const NAMED = "?named";

/** Finds a module's local files without running any. The bundle is thrown away. */
export async function findLocalFiles(entry: string): Promise<LocalFiles> {
  const { build, transform } = esbuild();
  const files = new Map<string, LocalFile>();
  const ownFolder = fileURLToPath(new URL(".", ownEntry("skerry")));
  const plugin: Plugin = {
    name: "skerry",
    setup({ onResolve, onLoad, resolve: locate }) {
      onResolve({ filter: /./ }, async ({ path: name, importer, kind, resolveDir, pluginData }) => {
        if (pluginData) return undefined;
        if (kind === "entry-point") return { path: entry, suffix: NAMED };
        if (isBuiltin(name) || isOwnName(name)) return { external: true };
        const { path, external, suffix } = await locate(name, { kind, resolveDir, pluginData: true });
        // What is not found here is left for Node to find, or to complain of if it is ever asked for.
        if (!path || external || suffix || isPackage(name, path, importer)) return { external: true };
        // Skerry is a package even where it is imported by its path, and must not run a second time.
        if (path.startsWith(ownFolder)) return { external: true };
        files.get(importer)?.imports.set(name, path);
        return { path, suffix: NAMED };
      });
      onLoad({ filter: /./ }, async ({ path, suffix }) => {
        if (suffix !== NAMED) return { contents: "" };
        try {
          const text = await readFile(path, "utf8");
          const code = COMPILED.test(path)
            ? (await transform(text, compilerOptions(path))).code
            : SCRIPT.test(path)
              ? text
              : undefined;
          if (!files.has(path)) files.set(path, { text, code, imports: new Map() });
          return { contents: code ?? "module.exports = {}" };
        } catch (error) {
          return { errors: (error as Partial<TransformFailure>).errors ?? [{ text: messageOf(error) }] };
        }
      });
    },
  };
  const absWorkingDir = realpathSync(".");
  try {
    const { metafile } = await build({
      entryPoints: [entry],
      absWorkingDir,
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
      platform: "node",
      // Even an empty list takes away the "module" condition, which only bundlers know.
      conditions: [],
      logLevel: "silent",
      plugins: [plugin],
    });
    for (const [name, { format }] of Object.entries(metafile.inputs)) {
      const file = name.endsWith(NAMED) && files.get(resolve(absWorkingDir, name.slice(0, -NAMED.length)));
      if (file) file.format = format;
    }
    return files;
  } catch (cause) {
    const [first] = (cause as Partial<BuildFailure>).errors ?? [];
    const where = first?.location ? `${first.location.file}:${first.location.line}` : entry;
    throw new InputError(`${where}: ${first?.text ?? messageOf(cause)}`.replaceAll(NAMED, ""), { cause });
  }
}

/** A bare name may also be an alias of tsconfig.json or package.json, and an installed package may be a link. */
function isPackage(name: string, found: string, importer: string): boolean {
  if (name.startsWith(".") || isAbsolute(name)) return false;
  const depth = (path: string): number => path.split(sep).filter((folder) => folder === "node_modules").length;
  if (depth(found) > depth(importer)) return true;
  const packageName = name.split("/").slice(0, name.startsWith("@") ? 2 : 1);
  const folders = (createRequire(importer).resolve.paths(name) ?? []).map((folder) => join(folder, ...packageName));
  return folders.some((folder) => existsSync(folder) && found.startsWith(realpathSync(folder) + sep));
}
