// Bundles the package's code into dist/. The type declarations, which take far longer, are set-up.mjs's job.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { build } from "rolldown";

/** Every start loads these, and file by file that takes longer than a short run. */
const INLINED = ["@stdlib", "zod", "ts-pattern", "commander", "papaparse", "cbor-x"];
/** A report loads these on demand. They come in some 700 files, each of which would pass through the module hooks. */
const FOR_REPORTS = ["@observablehq", "linkedom"];
/** The library uses the project's own copies of these. The command and the threads have bundled ones, which load sooner. */
const PEERS = { rxjs: "node_modules/rxjs/dist/esm/index.js", xstate: "node_modules/xstate/dist/xstate.esm.js" };
const USE_BUNDLED = 'globalThis[Symbol.for("skerry.bundledPeers")]';

/** A file costs about a millisecond to load, so what every run needs goes into one. --help needs only the basics. */
const CHUNKS = [
  { name: "basics", test: /[\\/](address-limit|input-error|own-package|version)\.ts$/, priority: 1 },
  {
    name: "engine",
    test: (id) => /^(catalogue\.ts|platform[\\/](evolve|threads[\\/]thread-host)\.ts)$/.test(relative(".", id)),
  },
];

/** The choice is made on loading, so that the command and whatever it imports share one copy of Skerry's classes. */
const eitherPeer = {
  name: "either-peer",
  resolveId: { filter: { id: /^(rxjs|xstate)$/ }, handler: (name) => `\0peer:${name}` },
  load: {
    filter: { id: /^\0peer:/ },
    handler(id) {
      const name = id.split(":")[1];
      return `const source = ${USE_BUNDLED} ? "./${name}.cjs" : "${name}"; module.exports = require(source);`;
    },
  },
};

const bundled = new Set(["uplot"]);
const noteLibraries = {
  name: "note-libraries",
  renderChunk(_, { moduleIds }) {
    for (const id of moduleIds) {
      const [, name] = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id.replaceAll("\\", "/")) ?? [];
      if (name) bundled.add(name);
    }
  },
};

// Unlike esbuild, rolldown keeps a module's `const`, which V8 needs in order to fold constants in the hot loops.
const bundle = ({ plugins = [], output, ...options }) =>
  build({
    transform: { target: "es2023" },
    // Such as a `node:` module that the browser's entry reaches.
    onLog: (level, log, handle) => handle(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
    plugins: [noteLibraries, ...plugins],
    output: { format: "esm", comments: false, ...output },
    ...options,
  });

/** An inlined library brings its own dependencies along, but for linkedom's optional native one. */
function isExternal(name, importer = "") {
  if (!/^[\w@]/.test(name) || isAbsolute(name) || name in PEERS) return false;
  if (/[\\/]node_modules[\\/]/.test(importer)) return name === "canvas";
  return ![...INLINED, ...FOR_REPORTS].includes(name.split("/")[0]);
}

rmSync("dist", { recursive: true, force: true });

await bundle({
  input: {
    index: "index.ts",
    testing: "spec/kit/index.ts",
    launch: "app/cli/launch.ts",
    main: "app/cli/main.ts",
    "thread-main": "thread.ts",
  },
  platform: "node",
  external: isExternal,
  plugins: [eitherPeer],
  output: { dir: "dist", codeSplitting: { groups: CHUNKS } },
});
// On its own, so that the thread of the hooks does not load the engine.
await bundle({ input: "platform/node/modules/hooks.ts", platform: "node", output: { file: "dist/module-hooks.js" } });
for (const [name, input] of Object.entries(PEERS)) {
  await bundle({ input: resolve(input), output: { file: `dist/${name}.cjs`, format: "cjs" } });
}
const withBundledPeers = (file) => `${USE_BUNDLED} = true;\nawait import("./${file}");\n`;
writeFileSync("dist/thread.js", withBundledPeers("thread-main.js"));
writeFileSync("dist/skerry.js", `#!/usr/bin/env node\n${withBundledPeers("launch.js")}`);
chmodSync("dist/skerry.js", 0o755);

const thread = await bundle({
  input: "thread.ts",
  platform: "browser",
  write: false,
  output: { format: "iife", codeSplitting: false, minify: { compress: false } },
});
const withThread = { target: "es2023", define: { THREAD_SOURCE: JSON.stringify(thread.output[0].code) } };
await bundle({
  input: { index: "browser.ts" },
  platform: "browser",
  external: Object.keys(PEERS),
  transform: withThread,
  // Vite builds a user's Web Worker as one script, and some of its versions refuse to split that.
  output: { dir: "dist/browser", codeSplitting: false },
});

await bundle({
  input: { engine: "app/playground/engine/worker.ts" },
  platform: "browser",
  transform: withThread,
  // Names without a hash, so that a site which is written again keeps no stale file.
  output: { dir: "dist/playground", chunkFileNames: "engine-[name].js", minify: { compress: false } },
});

await import("./build-page.mjs");

/** The libraries under each text, since the many packages of stdlib share a few. */
const licences = new Map();
for (const name of [...bundled].sort()) {
  const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
  const text = readFileSync(`node_modules/${name}/${file}`, "utf8");
  licences.set(text, [...(licences.get(text) ?? []), name]);
}
const notices = Array.from(licences, ([text, names]) => `${names.join("\n")}\n\n${text}`);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join("\n\n"));
