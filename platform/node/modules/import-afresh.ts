import { randomUUID } from "node:crypto";
import Module, { createRequire, register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { ownEntry } from "../own-package.ts";
import { type HookData, initialize, type Load, load, resolve } from "./hooks.ts";
import type { LocalFile, LocalFiles } from "./local-files.ts";
import { COMPILED, compileNow, compilerOptions, isOwnName } from "./syntax.ts";

const require = createRequire(import.meta.url);

/** The local files of all the modules loaded so far, each as it was last read. */
const localFiles = new Map<string, LocalFile>();
let installed: Promise<MessagePort> | undefined;

/** Skerry's own entry is loaded first, as its files would each have to pass through the hooks. */
export function prepareToImport(): Promise<MessagePort> {
  installed ??= import(ownEntry("skerry").href).then(installHooks);
  return installed;
}

/** Has Node run a module and its local files anew, and gives its exports. Packages are run only once. */
export async function importAfresh(entry: string, files: LocalFiles): Promise<Record<string, unknown>> {
  const hooks = await prepareToImport();
  for (const [path, file] of files) {
    localFiles.set(path, file);
    delete require.cache[path];
  }
  const id = randomUUID().slice(0, 8);
  hooks.postMessage({ id, files } satisfies Load);
  return import(`${pathToFileURL(entry)}?skerry=${id}`);
}

function installHooks(): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const data: HookData = { port: port2, ownUrl: ownEntry("skerry").href };
  // Node 26 warns of `register`, which starts a thread for the hooks. Node 20 has nothing else.
  if (Number.parseInt(process.versions.node, 10) >= 25) {
    initialize(data);
    Reflect.get(Module, "registerHooks")({ resolve, load });
  } else register(new URL("./module-hooks.js", data.ownUrl), { data, transferList: [port2] });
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
    return compile.call(this, compileNow(file.text, { ...compilerOptions(path), format: "cjs" }), path);
  };
}
