// Loading is most of a short run's time. So in Node these libraries are loaded when one of their exports is first used.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const require = createRequire(resolve("package.json"));

const PREFIX = "\0on-demand:";

/** Set by the command and the threads, whose bundled RxJS and xstate load sooner. The library uses the project's own. */
export const USE_BUNDLED = 'globalThis[Symbol.for("skerry.bundledPeers")]';

/** By the name that the source imports: the file in dist/, and what it is bundled from. */
export const SEPARATE = {
  rxjs: { file: "rxjs.cjs", input: resolve("node_modules/rxjs/dist/esm/index.js"), peer: true },
  xstate: { file: "xstate.cjs", input: resolve("node_modules/xstate/dist/xstate.esm.js"), peer: true },
  papaparse: { file: "papaparse.cjs", input: "papaparse" },
  "cbor-x/encode": { file: "cbor.cjs", input: "cbor-x/encode" },
  "stubborn-fs": { file: "stubborn-fs.cjs", input: "stubborn-fs" },
  "./stdlib.cjs": { file: "stdlib.cjs", input: resolve("metrics/statistics/stdlib.cjs") },
};

/** Node's own modules that take milliseconds to load, and that a plain run does not need. */
const BUILT_IN = ["child_process", "crypto", "querystring", "readline", "vm", "worker_threads"].map(
  (name) => `node:${name}`,
);

/** RxJS's entry loads over 200 files. Its package also exports them one by one, and those are the same instances. */
const rxjsFiles = new Map(
  Array.from(readFileSync(SEPARATE.rxjs.input, "utf8").matchAll(/export \{ (.+) \} from '\.(.+)'/g)).flatMap(
    ([, names, path]) => names.split(", ").map((name) => [name, `rxjs${path}`]),
  ),
);

/** Puts a module of getters in the place of each library. */
export const onDemand = {
  name: "on-demand",
  resolveId: (name) => (name in SEPARATE || BUILT_IN.includes(name) ? `${PREFIX}${name}.js` : undefined),
  load(id) {
    if (!id.startsWith(PREFIX)) return undefined;
    const library = id.slice(PREFIX.length, -".js".length);
    const { file, input, peer } = SEPARATE[library] ?? {};
    const exported = require(library.startsWith(".") ? input : library);
    const names = Object.keys(exported.default ?? exported);
    const paths = names.map((name) => [name, (library === "rxjs" && rxjsFiles.get(name)) || library]);
    // Chosen on loading, so that the command and whatever it imports share one copy of Skerry's classes.
    const isBundled = peer ? USE_BUNDLED : file !== undefined;
    // By way of the package's entry, so that the file is found from a user's bundle for Node too.
    const separate = `require.resolve("skerry").replace(/index\\.js$/, "${file}")`;
    return `for (const [name, own] of ${JSON.stringify(paths)}) {
      let source;
      const get = () => (source ??= require(${isBundled} ? ${separate} : own))[name];
      Object.defineProperty(module.exports, name, { enumerable: true, get });
    }`;
  },
};
