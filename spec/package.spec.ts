import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { eventsOf } from "./command.ts";

const run = promisify(execFile);
const project = mkdtempSync(join(tmpdir(), "skerry-project-"));
const installed = join(project, "node_modules", "skerry");
const node = (...args) => run(process.execPath, args, { cwd: project });
const command = join(installed, JSON.parse(readFileSync("package.json", "utf8")).bin.skerry);

// The tarball is unpacked beside links to just the packages that it declares, which needs no registry.
beforeAll(async () => {
  const { stdout } = await run("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", project]);
  mkdirSync(installed, { recursive: true });
  await run("tar", ["-xzf", join(project, stdout.trim().split("\n").at(-1)), "-C", installed, "--strip-components=1"]);
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  for (const name of [...Object.keys({ ...dependencies, ...peerDependencies }), "@types/node"]) {
    mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(project, "node_modules", name));
  }
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

describe("the tarball, in an empty project", () => {
  it("runs a user's experiment.ts on threads", async () => {
    writeFileSync(join(project, "experiment.ts"), readFileSync("examples/custom-topology.ts"));
    const { stdout } = await run(
      command,
      "run experiment.ts --preset folino --threads 2 --generations 5 --population 80 --json".split(" "),
      { cwd: project },
    );
    expect(eventsOf(stdout, "placement")[0].actors.at(-1).host).toBe("thread 2");
    expect(eventsOf(stdout, "migration")).toHaveLength(8);
  });

  it("has streams that work with the user's own RxJS", async () => {
    const source = `
      import { finalize, lastValueFrom, map, merge, Observable, take, toArray } from "rxjs";
      import { ant, evolve } from "skerry";
      const run = evolve({ problem: ant(), population: 50, generations: 9, earlyStop: false });
      const trace = [];
      const three = run.generations$.pipe(map(({ generation }) => trace.push(generation)), finalize(() => trace.push("left")), take(3));
      await lastValueFrom(merge(three, run.events$).pipe(toArray()));
      console.log(run.generations$ instanceof Observable, trace.join());`;
    expect((await node("--input-type=module", "--eval", source)).stdout).toBe("true 0,1,2,left\n");
  });

  it("finds the libraries that it loads on demand from a user's bundle for Node", async () => {
    const contents = 'import { parseTable } from "skerry"; console.log(parseTable("a,b\\n1,2\\n").columns[1].name);';
    const outfile = join(project, "out", "bundle.js");
    await build({ stdin: { contents, resolveDir: project }, bundle: true, platform: "node", format: "esm", outfile });
    expect((await node(outfile)).stdout).toBe("b\n");
  });

  it("serves the dashboard", async () => {
    const child = execFile(process.execPath, [
      command,
      ..."run quartic --preset folino --generations 2 --dashboard 0".split(" "),
    ]);
    onTestFinished(() => child.kill("SIGKILL"));
    let said = "";
    child.stderr.on("data", (text) => {
      said += text;
    });
    const [address] = await vi.waitUntil(() => said.match(/http:\/\/127\.0\.0\.1:\d+/), 60_000);
    const page = await (await fetch(address)).text();
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(page);
    expect((await fetch(new URL(script, address))).headers.get("content-type")).toContain("javascript");
  });

  it("has types that know a run's measures, and skerry/testing", async () => {
    const source = `
      import { ant, evolve, genotypes, subtreeCrossover } from "skerry";
      import { checkCrossover } from "skerry/testing";
      checkCrossover(subtreeCrossover(), { runs: 5 });
      const { measures } = await evolve({ problem: ant(), measures: [genotypes()], generations: 0, seed: 1 }).result;
      const count: number = measures.genotypes;
      // @ts-expect-error: it was not asked for
      console.log(count > 0, measures.phenotypes);`;
    writeFileSync(join(project, "use.ts"), source);
    await node(
      resolve("node_modules/typescript-native/bin/tsc"),
      ..."use.ts --strict --module nodenext --target es2023 --lib es2023 --types node".split(" "),
    );
    expect((await node("use.js")).stdout).toBe("true undefined\n");
  });
});
