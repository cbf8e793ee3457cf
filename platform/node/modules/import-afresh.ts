import { randomUUID } from "node:crypto";
import Module, { createRequire, register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { ownEntry } from "../own-package.ts";
import type { HookData, Load } from "./hooks.ts";
import type { LocalFile, LocalFiles } from "./local-files.ts";
import { COMPILED, compilerOptions, isOwnName } from "./syntax.ts";

const require = createRequire(import.meta.url);

/** The local files of all the modules loaded so far, each as it was last read. */
const localFiles = new Map<string, LocalFile>();
let hooks: MessagePort | undefined;

/** Has Node run a module and its local files anew, and gives its exports. Packages are run only once. */
export async function importAfresh(entry: string, files: LocalFiles): Promise<Record<string, unknown>> {
  hooks ??= installHooks();
  for (const [path, file] of files) {
    localFiles.set(path, file);
    delete require.cache[path];
  }
  const load: Load = { id: randomUUID().slice(0, 8), files };
  hooks.postMessage(load);
  return import(`${pathToFileURL(entry)}?skerry=${load.id}`);
}

function installHooks(): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const data: HookData = { port: port2, ownUrl: ownEntry("skerry").href };
  register(new URL("./module-hooks.js", data.ownUrl), { data, transferList: [port2] });
  hookRequire();
  // So that a stack trace shows the lines of the user's TypeScript.
  process.setSourceMapsEnabled(true);
  return port1;
}

interface CommonJsLoader {
  _resolveFilename(name: string, parent?: { filename?: string }, ...rest: unknown[]): string;
  prototype: { _compile(code: string, path: string, ...rest: unknown[]): unknown };
}

/** Node 20's hooks do not reach `require`. */
function hookRequire(): void {
  const loader = Module as unknown as CommonJsLoader;
  const { _resolveFilename: resolveFilename } = loader;
  const { _compile: compile } = loader.prototype;
  loader._resolveFilename = function (name, parent, ...rest) {
    const file = localFiles.get(parent?.filename ?? "");
    if (file && isOwnName(name)) return fileURLToPath(ownEntry(name));
    return file?.imports.get(name) ?? resolveFilename.call(this, name, parent, ...rest);
  };
  loader.prototype._compile = function (code, path, ...rest) {
    const file = localFiles.get(path);
    if (!file || !COMPILED.test(path)) return compile.call(this, code, path, ...rest);
    const { transformSync }: typeof import("esbuild") = require("esbuild");
    return compile.call(this, transformSync(file.text, { ...compilerOptions(path), format: "cjs" }).code, path);
  };
}
