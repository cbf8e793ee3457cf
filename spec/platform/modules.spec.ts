import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ant, evolve, loadExperiment, loadStudy, resume } from "skerry";
import { describe, expect, test } from "vitest";
import { moduleOf } from "../../actors/experiment/user-module.ts";
import { scratchFolder } from "../command.ts";

function write(files, folder = realpathSync(scratchFolder())) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof text === "string" ? text : JSON.stringify(text));
  }
  return folder;
}

/** `loadStudy` gives any exported object as it is. */
const load = (folder, entry = "main.ts") => loadStudy(join(folder, entry));
const digestOf = async (folder, entry) => moduleOf(await load(folder, entry)).digest;

describe("a module loads as in Node", () => {
  test("with the very Skerry that loads it, even by its path", async () => {
    const path = JSON.stringify(realpathSync("dist/index.js"));
    const folder = write({
      "main.ts": `import { ant } from ${path}; import { ant as named } from "skerry"; export default { same: ant === named };`,
    });
    expect((await load(folder)).same).toBe(true);
  });

  test("with CommonJS helpers", async () => {
    const folder = write({
      "main.ts": `import all, { twice, here } from "./lib/helper.cjs"; import typed from "./lib/typed.cts";
        export default { ...all, four: twice(2), here, typed };`,
      "lib/helper.cjs": `const name = "./computed.js";
        module.exports = { twice: (x) => 2 * x, here: __dirname, sep: require("node:path").posix.sep,
          data: require("./data.json"), computed: require(name), ant: require("skerry").ant, found: require.resolve("./data.json") };
        try { require("not-installed"); } catch { module.exports.optional = "absent"; }`,
      "lib/typed.cts": "const value: number = require('./computed.js'); module.exports = value + 1;",
      "lib/computed.js": "module.exports = 7;",
      "lib/data.json": [1],
    });
    expect(await load(folder)).toMatchObject({
      ...{ four: 4, here: join(folder, "lib"), sep: "/", data: [1], computed: 7, typed: 8, ant, optional: "absent" },
      found: join(folder, "lib", "data.json"),
    });
  });

  test("with aliases, and packages under Node's conditions", async () => {
    const folder = write({
      "package.json": { type: "commonjs", imports: { "#own": { module: "./wrong.js", node: "./src/own.js" } } },
      "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./src/*"] } } },
      "main.ts": `import aliased from "@/aliased"; import own from "#own"; import dual from "dual"; import linked from "linked";
        import { ant } from "parts"; import typed from "./src/aliased.js"; export default { aliased, own, dual, linked, ant, typed };`,
      "src/aliased.ts": "enum Kind { A = 3 } export default Kind.A;",
      "src/own.js": "export default 'own';",
      "node_modules/dual/package.json": { exports: { module: "./bundler.mjs", import: "./node.mjs" } },
      "node_modules/dual/bundler.mjs": "export default 'bundler';",
      "node_modules/dual/node.mjs": "export default 'node';",
      "node_modules/parts/package.json": { type: "module", exports: "./index.js" },
      "node_modules/parts/index.js": "export { ant } from 'skerry';",
      "packages/linked/package.json": { main: "index.js" },
      "packages/linked/index.js": "module.exports = 'linked';",
    });
    symlinkSync(join(folder, "packages", "linked"), join(folder, "node_modules", "linked"), "junction");
    expect(await load(folder)).toMatchObject({ aliased: 3, typed: 3, own: "own", dual: "node", linked: "linked", ant });
    const digest = await digestOf(folder);
    expect(await digestOf(write({ "packages/linked/index.js": "module.exports = 2;" }, folder))).toBe(digest);
    expect(await digestOf(write({ "src/aliased.ts": "export default 4;" }, folder))).not.toBe(digest);
  });

  test("as JavaScript in a folder with no package.json, with JSON, computed imports and import.meta", async () => {
    const folder = write({
      "a b#/main.js": `import { unused } from "./effect.js"; import { names } from "./registry.js";
        import strict from "./data.json" with { type: "json" }; import { size } from "./data.json";
        for (const name of ["one.js", "two.ts"]) await import(\`./plugins/\${name}\`);
        const [a, b, c] = [1, 2, 0];
        export default { names, strict, size, compared: a < b > (c), url: import.meta.resolve("./table.csv"), here: import.meta.dirname };`,
      "a b#/effect.js": "import { names } from './registry.js'; names.push('effect'); export const unused = 0;",
      "a b#/registry.js": "export const names = [];",
      "a b#/plugins/one.js": "import { names } from '../registry.js'; names.push('one');",
      "a b#/plugins/two.ts": "import { names } from '../registry.js'; names.push('two' as string);",
      "a b#/plugins/README.md": "# Not code",
      "a b#/data.json": { size: 5 },
    });
    expect(await load(folder, "a b#/main.js")).toMatchObject({
      ...{ names: ["effect", "one", "two"], strict: { size: 5 }, size: 5, compared: true, here: join(folder, "a b#") },
      url: pathToFileURL(join(folder, "a b#", "table.csv")).href,
    });
  });

  test.for([
    ["import './helper.ts';", /helper\.ts:2: /],
    ["import './absent.ts';", /failed to load: Cannot find module '.*absent\.ts'/],
    ["import 'absent';", /failed to load: Cannot find package 'absent'/],
  ])("or is refused: %s", async ([text, message]) => {
    await expect(load(write({ "main.ts": text, "helper.ts": "\nlet = = 1;" }))).rejects.toThrow(message);
  });
});

test("the digest tells files that swap contents, but not another folder, entry name or line end", async () => {
  const main = "import a from './a.ts';\nimport b from './b.ts';\nexport default { a, b };";
  const [one, two] = ["export default 1;", "export default 2;"];
  const digest = await digestOf(write({ "main.ts": main, "a.ts": one, "b.ts": two }));
  const copy = write({ "copy.ts": main.replaceAll("\n", "\r\n"), "a.ts": one, "b.ts": two });
  expect(await digestOf(copy, "copy.ts")).toBe(digest);
  expect(await digestOf(write({ "main.ts": main, "a.ts": two, "b.ts": one }))).not.toBe(digest);
});

test("a process and its threads see what has changed since they last loaded a module", async () => {
  const folder = write({
    "main.ts": `import { readFileSync } from "node:fs"; import { defineProblem } from "skerry"; import added from "./added.cjs";
      const read = Number(readFileSync(new URL("data.txt", import.meta.url), "utf8"));
      const problem = defineProblem({ terminals: { x: () => 0 }, functions: { f: (a) => a }, simulate: () => read + added });
      export default { problem, population: 10, generations: 1, seed: 1 };`,
    "added.cjs": "module.exports = 10;",
    "data.txt": "1",
  });
  const fitness = async (options) =>
    (await evolve({ ...(await loadExperiment(join(folder, "main.ts"))), ...options }).result).best.fitness;
  expect(await fitness({ threads: 2 })).toBe(11);
  write({ "data.txt": "2" }, folder);
  expect(await fitness({ threads: 2, checkpoint: join(folder, "saved") })).toBe(12);
  write({ "added.cjs": "module.exports = 20;" }, folder);
  await expect(resume(join(folder, "saved"))).rejects.toThrow("has changed since the run began");
  expect(await fitness({ threads: 1 })).toBe(22);
});
