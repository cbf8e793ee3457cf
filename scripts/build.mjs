// Bundles the package's code into dist/. The type declarations, which take far longer, are set-up.mjs's job.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { build } from "rolldown";

/** Every start loads these, and file by file that takes longer than a short run. */
const INLINED = ["zod", "rxjs", "tslib", "xstate", "ts-pattern", "commander", "papaparse", "cbor-x"];
const IN_THE_PAGE = ["uplot"];

/** A file costs about a millisecond to load, so what every run needs goes into one. --help needs only the basics. */
const CHUNKS = [
  { name: "basics", test: /[\\/](input-error|own-package)\.ts$/, priority: 1 },
  {
    name: "engine",
    test: (id) => /^(catalogue\.ts|platform[\\/](evolve|threads[\\/]thread-host)\.ts)$/.test(relative(".", id)),
  },
];

rmSync("dist", { recursive: true, force: true });
// Unlike esbuild, rolldown keeps a module's `const`, which V8 needs in order to fold constants in the hot loops.
await build({
  input: { index: "index.ts", thread: "thread.ts", skerry: "app/cli/main.ts", testing: "spec/kit/index.ts" },
  platform: "node",
  external: (name) => !name.startsWith(".") && !isAbsolute(name) && !INLINED.includes(name.split("/")[0]),
  // Unlike the CommonJS build that Node is given, this one can be cut down to the operators in use.
  resolve: { alias: { rxjs: resolve("node_modules/rxjs/dist/esm/index.js") } },
  transform: { target: "node20" },
  output: { dir: "dist", format: "esm", comments: false, codeSplitting: { groups: CHUNKS } },
});
chmodSync("dist/skerry.js", 0o755);
await import("./build-page.mjs");

const licences = [...INLINED, ...IN_THE_PAGE].map((name) => {
  const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences.join("\n\n"));
