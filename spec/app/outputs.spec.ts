import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { scratchFolder, skerry, startSkerry } from "../command.ts";

const COMMAND = fileURLToPath(new URL("../../dist/skerry.js", import.meta.url));
const RUN = "run parity5 --preset folino --population 50 --generations 40 --seed 1 --threads 1";
const TABLE = "x,y\n1,2\n2,4\n3,6\n";
const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

test.each([
  ["--csv", RUN],
  ["--dump", RUN],
  ["--save", "fit table.csv --target y --generations 1"],
])("%s refuses to replace a file of the user's", async (flag, command) => {
  const cwd = scratchFolder();
  for (const name of ["table.csv", "mine.csv"]) writeFileSync(join(cwd, name), TABLE);
  const { code, stderr } = await skerry(`${command} ${flag} mine.csv`, { cwd });
  expect({ code, stderr }).toEqual({
    code: 2,
    stderr: expect.stringMatching(/^skerry: mine.csv is not .*--force.*\n$/),
  });
  expect(contentsOf(cwd)).toEqual({ "table.csv": TABLE, "mine.csv": TABLE });
});

describe.skipIf(process.platform === "win32")("when no file can grow past 1 kB", () => {
  const limited = (command, cwd) =>
    new Promise((resolve) => {
      const args = ["-c", 'ulimit -f 1; exec "$@"', "-", process.execPath, COMMAND, ...command.split(" ")];
      execFile("bash", args, { cwd }, (error, stdout, stderr) => resolve({ code: error?.code, stdout, stderr }));
    });

  test("the older files stay whole", async () => {
    const cwd = scratchFolder();
    for (const name of ["run.csv", "dump"]) writeFileSync(join(cwd, name), TABLE);
    const { code, stdout, stderr } = await limited(`${RUN} --csv run.csv --dump dump --force`, cwd);
    expect([code, stderr.match(/cannot write/g).length]).toEqual([1, 2]);
    expect(stdout).toContain("Best fitness");
    expect(contentsOf(cwd)).toEqual({ "run.csv": TABLE, dump: TABLE });
  });

  test("a new CSV ends with a whole row", async () => {
    const cwd = scratchFolder();
    await limited(`${RUN} --csv run.csv`, cwd);
    expect(contentsOf(cwd)["run.csv"]).toMatch(/^run,seed.*\n$/s);
  });

  test("a study names the file, without a stack trace", async () => {
    const { code, stderr } = await limited("study burke --runs 1 --threads 1 --out out", scratchFolder());
    expect(code).toBe(1);
    expect(stderr).toMatch(/skerry: cannot write out.saved-runs.0-0: EFBIG[^\n]*\n$/);
  });
});

test("what a module prints, here or on a thread, stays out of --json", async () => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, "noisy.ts"),
    `import { isMainThread } from "node:worker_threads";
     import { parity } from "skerry";
     console.log("main", isMainThread);
     process.stdout.write("raw");
     const plain = parity({ bits: 3 });
     export default { problem: { ...plain, evaluator: (...given) => plain.evaluator(...given) } };`,
  );
  const { stdout, stderr } = await skerry(
    "run noisy.ts --preset folino --islands 2 --population 40 --generations 2 --threads 2 --json",
    {
      cwd,
    },
  );
  const events = stdout.trim().split("\n");
  expect(events.map((line) => JSON.parse(line).type).at(-1)).toBe("result");
  for (const text of ["main true", "main false", "raw"]) expect(stderr).toContain(text);
});

test("help whose reader has gone ends quietly", async () => {
  const { child, done } = startSkerry("run --help");
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: "" });
});
