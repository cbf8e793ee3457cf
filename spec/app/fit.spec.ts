import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { exportFormula } from "../../fit/export/export.ts";
import { saveModel } from "../../fit/export/model-file.ts";
import { Formula } from "../../fit/formula.ts";
import { scratchFolder, skerry, startSkerry } from "../command.ts";
import { rowOf, tableOf } from "../fit/formulas.ts";
import { hasPython, predictInPython } from "../fit/languages.ts";

const data = tableOf(
  { N: [1, 5], "temp_%": [1, 2], 'the "class"': [0, 3] },
  50,
  (n, t, c, noise) => n / t + c * c + noise / 9,
);
const rows = Array.from(data.target.values, (_, row) => rowOf(data, row));
const CSV = [
  'N,temp_%,"the ""class""",y',
  ...rows.map((row, at) => [...Object.values(row), data.target.values[at]]),
].join("\n");

/** The search is tested through the library, so here it is the least that there can be. */
const BRIEF = "--loss squared --functions +,*,/ --max-size 7 --threads 1";

function folderWith(files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return { cwd };
}

describe("skerry fit", () => {
  it("saves the formula that it scored, and predict and both exports agree with that score", async () => {
    const where = folderWith({ "t.csv": CSV });
    const fitted = await skerry(
      `fit t.csv --target Y --seed 1 --generations 0 ${BRIEF} --save m.json --json --csv g.csv --report r.html`,
      where,
    );
    const { training, validation, rows: counts, front, formula } = JSON.parse(fitted.stdout);
    expect(front.filter(({ chosen }) => chosen).map((candidate) => candidate.formula)).toEqual([formula]);
    expect(readFileSync(join(where.cwd, "g.csv"), "utf8")).toContain("genotypes");
    const page = readFileSync(join(where.cwd, "r.html"), "utf8");
    expect([/<math/g, /<svg/g, /class="chosen"/g].map((part) => page.match(part).length)).toEqual([1, 3, 1]);
    expect(page).not.toMatch(/<script|src=|href="(?!data:)/);

    const commands = ["predict m.json t.csv", "export m.json --to js", "export m.json --to Python"];
    const [predicted, js, python] = await Promise.all(commands.map(async (args) => (await skerry(args, where)).stdout));
    const { predict } = await import(`data:text/javascript,${encodeURIComponent(js)}`);
    const [header, ...lines] = predicted.trimEnd().split("\n");
    expect(header).toBe("prediction");
    const reported = counts.training * training.rmse ** 2 + counts.validation * validation.rmse ** 2;
    for (const answers of [
      lines.map(Number),
      rows.map(predict),
      ...(hasPython ? predictInPython([[python, rows]]) : []),
    ]) {
      const error = data.target.values.reduce((sum, y, row) => sum + (y - answers[row]) ** 2, 0);
      expect(error / reported).toBeCloseTo(1, 9);
    }
  });

  it("passes its columns and settings on, and names an outlier by its line", { tags: "slow" }, async () => {
    const line = (x) => [x, x % 7, 1 + (x % 2), (2 * x + 1 + ((x * x) % 5) / 10) * (x === 9 ? 10 : 1)].join(" ");
    const lines = (from) => Array.from({ length: 30 }, (_, row) => line(from + row)).join("\n");
    const where = folderWith({ "t.txt": `# a note\n${lines(1)}`, "later.txt": lines(31) });
    const { stdout } = await skerry(
      "fit t.txt --no-header --target x4 --ignore x2 --weights x3 --test later.txt --hold-out 0 --start 2*x1 --functions +,* --max-size 5 --seed 1 --generations 0 --threads 1 --json",
      where,
    );
    expect(JSON.parse(stdout)).toMatchObject({
      outliers: [{ line: 10 }],
      rows: { training: 29, validation: 0 },
      test: { r2: expect.closeTo(1, 2) },
      constants: expect.arrayContaining([{ value: expect.closeTo(2, 1), standardError: expect.closeTo(0, 1) }]),
    });
  });

  it("prints and saves the best so far on Ctrl-C, with the flags that repeat it", async () => {
    const where = folderWith({ "t.csv": CSV });
    const { child, printed, done } = startSkerry(`fit t.csv --target y ${BRIEF} --seconds 600 --save m.json`, where);
    await printed(/generation 0/);
    child.kill("SIGINT");
    const { code, stdout } = await done;
    expect(code).toBe(130);
    const { formula } = JSON.parse(readFileSync(join(where.cwd, "m.json"), "utf8"));
    const marked = stdout.split("\n").find((line) => /^\* +\d/.test(line));
    expect(`y = ${marked.split("  ").at(-1)}`).toBe(formula);
    const again = await skerry(`fit t.csv --target y ${BRIEF} ${stdout.match(/To repeat it.* with (.*)/)[1]}`, where);
    expect(again.stdout).toBe(stdout.replace("Interrupted, having searched", "Searched"));
  });

  const QUICK_SAVE = `fit t.csv --target y --seed 1 --generations 0 ${BRIEF} --save m.json --force`;

  it("keeps the earlier model, and still prints the result, when the disk takes no more", () => {
    const { cwd } = folderWith({ "t.csv": CSV, "m.json": "earlier" });
    const command = [process.execPath, resolve("dist/skerry.js"), ...QUICK_SAVE.split(" ")];
    const { status, stdout, stderr } = spawnSync("sh", ["-c", 'ulimit -f 0; exec "$@"', "sh", ...command], {
      cwd,
      encoding: "utf8",
    });
    expect(status).toBe(1);
    expect(stdout).toContain("To repeat it");
    expect(stderr).toMatch(/skerry: cannot write m.json: EFBIG.*\n$/);
    expect(readFileSync(join(cwd, "m.json"), "utf8")).toBe("earlier");
    expect(readdirSync(cwd).toSorted()).toEqual(["m.json", "t.csv"]);
  });

  it("saves before it prints, through a link, and keeps a private file private", async () => {
    const where = folderWith({ "t.csv": CSV });
    const linked = join(where.cwd, "private.json");
    writeFileSync(linked, "earlier", { mode: 0o600 });
    symlinkSync(linked, join(where.cwd, "m.json"));
    const { child, done } = startSkerry(QUICK_SAVE, where);
    await once(child.stdout, "data");
    expect(readFileSync(linked, "utf8")).toContain("skerry-model");
    expect(statSync(linked).mode & 0o777).toBe(0o600);
    expect((await done).code).toBe(0);
  });

  it("refuses bad input in a line, and leaves the table as it was", async () => {
    const where = folderWith({ "t.csv": CSV, "one.csv": "x,y\n1,2\n" });
    symlinkSync("t.csv", join(where.cwd, "link.csv"));
    const refusals = {
      "fit t.csv --target y --save link.csv": "--save cannot write link.csv",
      "fit t.csv --target y --max-size 0": "--max-size must be a whole number",
      "fit t.csv --target y --target N": '--target takes one value, but was given "y" and "N"',
      "fit t.csv --target y --report one.csv": "one.csv is not a report of skerry fit",
      "fit one.csv --target y": "only one row",
      "predict t.csv t.csv": "is not a Skerry model",
    };
    for (const [args, cause] of Object.entries(refusals)) {
      const { code, stdout, stderr } = await skerry(args, where);
      expect({ code, stdout, lines: stderr.split("\n") }).toEqual({
        code: 2,
        stdout: "",
        lines: [expect.stringContaining(cause), ""],
      });
    }
    expect(readFileSync(join(where.cwd, "t.csv"), "utf8")).toBe(CSV);
  });
});

describe("skerry predict", () => {
  async function predicted(table) {
    const where = folderWith({ "t.csv": table });
    const inputs = ["a", "b", "unused"].map((name) => ({ name, min: 1, max: 10 }));
    await saveModel(join(where.cwd, "m.json"), new Formula("y", inputs, "(* a (sqrt b))"));
    return skerry("predict m.json t.csv", where);
  }

  it("prints a line for every row, and says which it cannot vouch for", async () => {
    const { code, stdout, stderr } = await predicted("note;B;a\nfine;4;1,5\ngap;;2\nnegative;-1;2\nfar;100;2\n");
    expect({ code, stdout }).toEqual({ code: 0, stdout: "prediction\n3\nNaN\nNaN\n20\n" });
    expect(stderr).toMatch(/missing.*line 3\n.*no value.*line 4\n.*outside.*line 5\n$/);
  });

  it("says when it skips a blank row, which would shift the predictions beside a sheet", async () => {
    const { stdout, stderr } = await predicted('a,b,note\n1,4,"two\nlines"\n,,\n2,4,\n\n');
    expect({ stdout, stderr }).toEqual({
      stdout: "prediction\n2\n4\n",
      stderr: "t.csv: skipped 1 blank row amid the data\n",
    });
  });

  it("takes a column with no values as missing, and refuses one that is not there", async () => {
    expect((await predicted("a,b\n1,\n")).stdout).toBe("prediction\nNaN\n");
    expect(await predicted("a,c\n1,2\n")).toMatchObject({ code: 2, stderr: expect.stringContaining('no column "b"') });
  });
});

describe("a saved formula", () => {
  const formulaOf = (text) => new Formula("y", [{ name: "a", min: 1, max: 2 }], text);

  it.each(["square", "sqrt", "exp", "log", "sin", "cos"])("has no value where the input of %s is missing", (name) => {
    expect(formulaOf(`(${name} a)`).predict({ a: NaN })).toBeNaN();
  });

  it.each(["sin", "cos"])("takes the same %s of a huge angle as its export", (name) => {
    for (const a of [1e6, 1.7e9, 1.7e15, 1e22, 1e300])
      expect(formulaOf(`(${name} a)`).predict({ a })).toBeCloseTo(Math[name](a), 12);
  });

  it.skipIf(!hasPython)("computes with floats in Python, even on whole numbers (needs python3 on the PATH)", () => {
    const formula = formulaOf("(- (+ (square a) a) (square a))");
    const code = `${exportFormula(formula, "python")}print(predict({"a": 10 ** 17}))`;
    const { stdout } = spawnSync("python3", ["-c", code], { encoding: "utf8" });
    expect(Number.parseFloat(stdout)).toBe(formula.predict({ a: 1e17 }));
  });
});
