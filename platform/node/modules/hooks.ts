// Node's module hooks. They await nothing, so that they serve both `register` and `registerHooks`.
import { readFileSync } from "node:fs";
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { andThen } from "../../../core/awaitable.ts";
import type { LocalFiles } from "./local-files.ts";
import { COMPILED, compileNow, compilerOptions, isOwnName, SCRIPT } from "./syntax.ts";

/** Each load of a module gives its local files URLs of their own, `?skerry=id`, since Node runs a URL only once. */
export interface Load {
  readonly id: string;
  readonly files: LocalFiles;
}

export interface HookData {
  /** Each `Load` is posted here before its entry is imported. */
  readonly port: MessagePort;
  /** The URL of the running copy's entry point. */
  readonly ownUrl: string;
}

const loads = new Map<string, Load>();
let data: HookData;

export function initialize(given: HookData): void {
  data = given;
}

function loadOf(url: string | undefined): Load | undefined {
  // First, since the lines below may load a built-in module, which comes through these hooks too.
  if (!url?.startsWith("file:")) return undefined;
  for (let posted = receiveMessageOnPort(data.port); posted; posted = receiveMessageOnPort(data.port)) {
    loads.set(posted.message.id, posted.message);
  }
  return loads.get(new URL(url).searchParams.get("skerry") ?? "");
}

export const resolve: ResolveHook = (name, context, next) => {
  // `require` is hooked apart, in the same way on every version of Node.
  if ([...context.conditions].includes("require")) return next(name, context);
  if (loadOf(name)) return { url: name, shortCircuit: true };
  const { parentURL = "" } = context;
  const from = loadOf(parentURL);
  // A package of parts must meet the same copy as the module that uses it.
  if (isOwnName(name) && (from || parentURL.includes("/node_modules/"))) {
    return next(name, { ...context, parentURL: data.ownUrl });
  }
  if (!from) return next(name, context);
  const known = from.files.get(fileURLToPath(parentURL))?.imports.get(name);
  return andThen(known ? { url: pathToFileURL(known).href } : next(name, context), (found) => {
    if (found.url.startsWith(new URL(".", data.ownUrl).href)) return found;
    const url = new URL(found.url);
    const isPath = /^([./]|file:)/.test(name) && !url.pathname.includes("/node_modules/");
    if (!known && !(isPath && (SCRIPT.test(url.pathname) || context.importAttributes?.type))) return found;
    url.searchParams.set("skerry", from.id);
    return { url: url.href, shortCircuit: true };
  });
};

export const load: LoadHook = (url, context, next) => {
  const files = loadOf(url)?.files;
  if (!files || context.importAttributes?.type) return next(url, context);
  if (url.endsWith("&commonjs")) return next(url, { ...context, format: "commonjs" });
  const source = sourceOf(url, files);
  return source === undefined ? next(url, context) : { format: "module", source, shortCircuit: true };
};

/** The file as an ES module, or nothing if Node is to decide what it is. */
function sourceOf(url: string, files: LocalFiles): string | undefined {
  const path = fileURLToPath(url);
  const file = files.get(path);
  if (!file) return COMPILED.test(path) ? compileNow(readFileSync(path, "utf8"), compilerOptions(path)) : undefined;
  if (/\.(json|txt)$/.test(path)) {
    const loader = path.endsWith(".json") ? "json" : "text";
    return compileNow(file.text, { loader, format: "esm", sourcefile: path });
  }
  if (file.code === undefined) return undefined;
  if (file.format === "cjs") return withNamedExports(`${url}&commonjs`, namesImportedFrom(path, files));
  return file.format === "esm" || COMPILED.test(path) ? file.code : undefined;
}

/** Node sees only some of a CommonJS file's exports, and not those of `module.exports = { twice: (x) => 2 * x }`. */
function withNamedExports(url: string, names: readonly string[]): string {
  const from = JSON.stringify(url);
  const named = names.map((name, index) => `const _${index} = all.${name}; export { _${index} as ${name} };`);
  return `import all from ${from}; export default all; export * from ${from}; ${named.join(" ")}`;
}

function namesImportedFrom(path: string, files: LocalFiles): string[] {
  const names = [...files.values()].flatMap(({ code = "", imports }) =>
    [...code.matchAll(/\{([^{}]*)\}\s*from\s*["']([^"']+)/g)]
      .filter(([, , name]) => imports.get(name) === path)
      .flatMap(([, list]) => list.match(/(?<=(^|,)\s*)[\p{ID_Start}$_][\p{ID_Continue}$]*/gu) ?? []),
  );
  return [...new Set(names)].filter((name) => name !== "default");
}
