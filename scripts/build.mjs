// Bundles the package's code into dist/. The type declarations, which take far longer, are set-up.mjs's job.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { build } from "rolldown";
import { onDemand, SEPARATE, USE_BUNDLED } from "./on-demand.mjs";

/** Every start loads these, and file by file that takes longer than a short run. */
const INLINED = ["zod", "ts-pattern", "commander"];
/** A report loads these on demand. They come in some 700 files, each of which would pass through the module hooks. */
const FOR_REPORTS = ["@observablehq", "linkedom"];

/** A file costs about a millisecond to load, so what is loaded together goes into one, with all that it imports. */
const CHUNKS = Object.entries({
  basics: ["core/input-error.ts", "core/version.ts", "platform/node/address-limit.ts", "platform/node/own-package.ts"],
  flags: [
    "app/cli/add-flags.ts",
    "app/cli/flags/choices.ts",
    "app/cli/flags/output.ts",
    "app/cli/flags/tables/table-flags.ts",
    "app/cli/output/standard-output.ts",
    "app/dashboard/port.ts",
    "app/playground/port.ts",
  ],
  engine: ["catalogue.ts", "platform/evolve.ts", "platform/threads/thread-host.ts"],
  watching: [
    "app/dashboard/dashboard.ts",
    "sinks/index.ts",
    "studies/run-pool.ts",
    "core/program/text/indent.ts",
    "metrics/measures/paper-measures.ts",
    "metrics/measures/survey/survey-measures.ts",
  ],
  run: ["app/cli/commands/run.ts"],
}).map(([name, files], place, { length }) => ({
  name,
  test: (id) => files.includes(relative(".", id).replaceAll("\\", "/")),
  priority: length - place,
}));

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
  if (!/^[\w@]/.test(name) || isAbsolute(name) || name in SEPARATE || name.startsWith("node:")) return false;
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
    usage: "app/cli/usage.ts",
    "thread-main": "thread.ts",
  },
  platform: "node",
  external: isExternal,
  plugins: [onDemand],
  output: { dir: "dist", codeSplitting: { groups: CHUNKS } },
});
// On their own, so that the threads of the hooks and the helpers do not load the engine.
await bundle({ input: "platform/node/modules/hooks.ts", platform: "node", output: { file: "dist/module-hooks.js" } });
await bundle({ input: "platform/node/helper.ts", platform: "node", output: { file: "dist/helper.js" } });
for (const { file, input } of Object.values(SEPARATE)) {
  await bundle({ input, platform: "node", output: { file: `dist/${file}`, format: "cjs" } });
}
const { COMMANDS, syntaxOf } = await import("../dist/usage.js");
const syntaxes = Object.entries(COMMANDS).map(async ([name, usage]) => [name, await syntaxOf(usage)]);
writeFileSync("dist/help.json", JSON.stringify(Object.fromEntries(await Promise.all(syntaxes))));

// From Node 22 on, the next start finds the code compiled.
const entryFor = (file) => `import module from "node:module";
module.enableCompileCache?.();
${USE_BUNDLED} = true;
await import("./${file}");
`;
writeFileSync("dist/thread.js", entryFor("thread-main.js"));
writeFileSync("dist/skerry.js", `#!/usr/bin/env node\n${entryFor("launch.js")}`);
chmodSync("dist/skerry.js", 0o755);

const thread = await bundle({
  input: "web-worker.ts",
  platform: "browser",
  write: false,
  output: { format: "iife", codeSplitting: false, minify: { compress: false } },
});
const withThread = { target: "es2023", define: { THREAD_SOURCE: JSON.stringify(thread.output[0].code) } };
await bundle({
  input: { index: "browser.ts" },
  platform: "browser",
  external: ["rxjs", "xstate"],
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
