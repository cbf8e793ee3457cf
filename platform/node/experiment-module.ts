import { createHash } from "node:crypto";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { BuildFailure, Plugin, TransformFailure } from "esbuild";
import { type Experiment, experimentSchema } from "../../actors/experiment/experiment.ts";
import { type UserModule, withModule } from "../../actors/experiment/user-module.ts";
import { InputError, messageOf } from "../../core/input-error.ts";
import { parseOptions } from "../../core/parts/options.ts";
import { ownEntry } from "./own-package.ts";

/** Loads an experiment from a JavaScript or TypeScript module, so that its own parts can run on threads and workers. */
export async function loadExperiment(path: string | URL): Promise<Experiment> {
  const module = await loadModule(path instanceof URL ? fileURLToPath(path) : path);
  const { exported } = module;
  if (typeof exported !== "object" || exported === null || !("problem" in exported)) {
    throw new InputError(`${path} must say \`export default defineExperiment({ problem, … })\``);
  }
  parseOptions(module.path, experimentSchema, exported);
  return withModule(exported as Experiment, module);
}

/** By path and digest. Like any import, a module runs once in a thread, however often a study asks for it. */
const loaded = new Map<string, Promise<UserModule>>();

/** @param expectedDigest If given, a module with other text is refused before any of it runs. */
export async function loadModule(given: string, expectedDigest?: string): Promise<UserModule> {
  const path = resolve(given);
  const known = loaded.get(`${path} ${expectedDigest}`);
  if (known) return known;
  const { code, digest } = await compile(path);
  if (expectedDigest && digest !== expectedDigest) {
    throw new InputError(`${path}, or a file that it imports, has changed since the run began`);
  }
  const module =
    loaded.get(`${path} ${digest}`) ?? evaluate(path, code).then((exported) => ({ path, digest, exported }));
  loaded.set(`${path} ${digest}`, module);
  return module;
}

async function evaluate(path: string, code: string): Promise<unknown> {
  const folder = await mkdtemp(join(tmpdir(), "skerry-"));
  const bundle = join(folder, `${basename(path)}.mjs`);
  try {
    await writeFile(bundle, code);
    // So that a stack trace shows the user's own lines, not the bundle's.
    process.setSourceMapsEnabled(true);
    return (await import(pathToFileURL(bundle).href)).default;
  } catch (cause) {
    throw new InputError(`${path} failed to load: ${messageOf(cause)}`, { cause });
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Bundles a module's local files. That is what finds them all for the digest, and it takes TypeScript in any folder. */
async function compile(path: string): Promise<{ code: string; digest: string }> {
  const { build, transform } = await import("esbuild");
  const texts: string[] = [];
  const plugin: Plugin = {
    name: "skerry",
    setup({ onResolve, onLoad, resolve: locate }) {
      // Packages stay where they are, and "skerry" is always the copy that is running.
      onResolve({ filter: /^[^./#]/ }, async ({ path: name, kind, resolveDir, pluginData }) => {
        if (pluginData || kind === "entry-point" || isBuiltin(name)) return undefined;
        if (/^skerry($|\/)/.test(name)) return { path: ownEntry(name).href, external: true };
        const found = await locate(name, { kind, resolveDir, pluginData: true });
        return found.errors.length > 0 ? found : { path: pathToFileURL(found.path).href, external: true };
      });
      onLoad({ filter: /./ }, async ({ path: file }) => {
        const text = await readFile(file, "utf8");
        texts.push(text.replaceAll("\r\n", "\n"));
        if (!/\.[cm]?[jt]s$/.test(file)) return undefined;
        const place = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) };
        const define = Object.fromEntries(
          Object.entries(place).map(([key, value]) => [`import.meta.${key}`, JSON.stringify(value)]),
        );
        return transform(text, { loader: "ts", define, sourcefile: file, sourcemap: "inline" }).then(
          ({ code }) => ({ contents: code }),
          ({ errors }: TransformFailure) => ({ errors }),
        );
      });
    },
  };
  try {
    const { outputFiles } = await build({
      entryPoints: [path],
      bundle: true,
      write: false,
      format: "esm",
      platform: "node",
      target: "node20",
      sourcemap: "inline",
      sourceRoot: `${pathToFileURL(process.cwd()).href}/`,
      logLevel: "silent",
      plugins: [plugin],
    });
    return {
      code: outputFiles[0].text,
      digest: createHash("sha256").update(JSON.stringify(texts.sort())).digest("hex"),
    };
  } catch (cause) {
    const [first] = (cause as Partial<BuildFailure>).errors ?? [];
    const where = first?.location ? `${first.location.file}:${first.location.line}` : path;
    throw new InputError(`${where}: ${first?.text ?? messageOf(cause)}`, { cause });
  }
}
