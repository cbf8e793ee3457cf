import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { scratchFolder, skerry } from "./command.ts";

const ROOT = resolve(import.meta.dirname, "..");
const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** A folder in which "skerry" and what its users import beside it resolve, as in a user's project. */
function project() {
  const folder = scratchFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules", "skerry"));
  for (const name of ["rxjs", "fast-check", "zod"])
    symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));
  symlinkSync(join(ROOT, "examples"), join(folder, "examples"));
  return folder;
}

/** The longer examples read these. */
const env = { ...process.env, RUNS: "1", GENERATIONS: "2" };
const node = (args, cwd) => promisify(execFile)(process.execPath, args, { cwd, env, timeout: 100_000 });

describe("the examples", { tags: "slow" }, () => {
  it.each(readdirSync("examples").filter((name) => name.endsWith(".ts")))("%s runs", async (name) => {
    const path = join(ROOT, "examples", name);
    const text = readFileSync(path, "utf8");
    if (text.includes("export default defineStudy")) {
      expect(await skerry(`study ${path} --runs 1 --out ${scratchFolder()}/report --threads 1`, { env })).toMatchObject(
        { code: 0 },
      );
    } else if (text.includes("export default defineExperiment")) {
      expect(await skerry(`run ${path} --seed 1 --generations 3 --threads 2`)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining("Best program"),
      });
    } else {
      const { stdout } = await node(["--import", import.meta.resolve("tsx"), path], scratchFolder());
      expect(stdout).not.toBe("");
    }
  });
});

describe.each(PAGES)("%s", (page) => {
  const text = readFileSync(page, "utf8");
  const samples = [...text.matchAll(/^```ts(?: file=(\S+))?\n(.*?)^```/gms)];

  it("links only to what exists", () => {
    const targets = [...text.replace(/^```.*?^```/gms, "").matchAll(/\]\((?!https?:)([^)#]+)/g)].map(
      ([, target]) => target,
    );
    expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
  });

  // A sample marked `file=NAME` is saved under that name for the others to load.
  it.runIf(samples.length > 0)("has samples that run", async () => {
    const folder = project();
    const modules = samples.map(([, file, code], index) => {
      if (file) writeFileSync(join(folder, file), code);
      // Node 20 cannot import TypeScript, so one sample imports another's compiled form.
      const linked = code.replace(
        /from "\.\/(\S+\.ts)"/g,
        (_, name) => `from "./sample-${samples.findIndex(([, other]) => other === name)}.mjs"`,
      );
      writeFileSync(join(folder, `sample-${index}.mjs`), transformSync(linked, { loader: "ts" }).code);
      return `await import("./sample-${index}.mjs");`;
    });
    writeFileSync(join(folder, "all.mjs"), `${modules.join("\n")}\nconsole.log("all ran");`);
    expect((await node(["all.mjs"], folder)).stdout).toContain("all ran");
  });
});
