import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { catalogue } from "../../catalogue.ts";
import * as skerry from "../../dist/index.js";
import { scratchFolder } from "../command.ts";
import { collect } from "../runs.ts";

const { ant, definePart, evolve, loadExperiment, resume, tournament } = skerry;

// It takes a built-in part's name, and its schema would give another size if it were applied twice.
const DEFINITION = `{
  role: "selection",
  name: "tournament",
  description: "A tournament of some pairs",
  schema: z.object({ pairs: z.int().transform((pairs) => 2 * pairs) }),
  create: ({ pairs }) => tournament({ size: pairs }),
}`;
const paired = definePart(new Function("z", "tournament", `return ${DEFINITION}`)(z, tournament));
const small = { preset: "folino", population: 50, generations: 4, earlyStop: false, seed: 1 };

function moduleWith(text) {
  const folder = scratchFolder();
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const imports = 'import { z } from "zod"; import { ant, definePart, tournament } from "skerry";';
  writeFileSync(join(folder, "experiment.ts"), `${imports}\n${text}`);
  return loadExperiment(join(folder, "experiment.ts"));
}

const programsOf = async (run) => (await run.result).population().map(({ program }) => String(program));

describe("a user's part", () => {
  it("is built again on threads and from a checkpoint, with options that its module never saw", async () => {
    const expected = await programsOf(evolve({ ...small, problem: ant(), selection: tournament({ size: 4 }) }));
    const experiment = await moduleWith(`export const paired = definePart(${DEFINITION});
      export default { problem: ant() };`);
    const options = { pairs: 2 };
    const selection = paired(options);
    options.pairs = 5;
    const checkpoint = join(scratchFolder(), "saved");
    const run = evolve({ ...experiment, ...small, selection, threads: 2, checkpoint });
    const events = collect(run.events$);
    expect(await programsOf(run)).toEqual(expected);
    expect(events[0].settings.selection).toEqual({ kind: "tournament", pairs: 4 });
    expect(await programsOf(await resume(checkpoint, { threads: 1 }))).toEqual(expected);
  });

  it("needs no export if the module's experiment uses it", async () => {
    const experiment = await moduleWith(`const paired = definePart(${DEFINITION});
      export default { problem: ant(), selection: paired({ pairs: 1 }) };`);
    for (const [own, size] of [
      [{}, 2],
      [{ selection: paired({ pairs: 3 }) }, 6],
    ]) {
      const expected = await programsOf(evolve({ ...small, problem: ant(), selection: tournament({ size }) }));
      expect(await programsOf(evolve({ ...experiment, ...small, ...own, threads: 2 }))).toEqual(expected);
    }
  });

  it("is refused, not taken for a built-in one, where no module has it", () => {
    expect(() => evolve({ problem: ant(), preset: "folino", selection: paired({ pairs: 1 }), threads: 2 })).toThrow(
      /selection is your own part "tournament".*export/,
    );
  });

  it("names a wrong option, and a wrong definition", () => {
    expect(() => paired({ pairs: "two" })).toThrow("tournament: pairs must be a number");
    expect(() => definePart({ role: "picker" })).toThrow("definePart: role must be one of problem, selection");
    const empty = definePart({ role: "selection", name: "empty", description: "Nothing", create() {} });
    expect(() => empty()).toThrow("empty: create must give the part");
  });
});

describe("a part's record", () => {
  it("holds what a form needs", () => {
    for (const create of catalogue.values()) expect(create.jsonSchema().type, create.kind).toMatch(/object|array/);
    expect({ ...skerry.fitnessSharing }).toMatchObject({ role: "selection", shortName: "sharing" });
    expect(skerry.fitnessSharing.jsonSchema().properties).toMatchObject({
      size: { type: "integer", minimum: 1, maximum: 100_000, default: 10 },
      distance: { role: "distance", default: { kind: "ekartNemethDistance" } },
    });
  });
});

describe("the manual", () => {
  const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));
  const text = ["README.md", ...pages.map((name) => `docs/${name}`)].map((page) => readFileSync(page, "utf8")).join();
  const named = new Set(
    text
      .match(/```.*?```|`[^`\n]+`/gs)
      .join()
      .match(/\w+/g),
  );

  it.each(["index", "testing"])("names every export of the %s entry", async (entry) => {
    const exported = Object.keys(await import(resolve(`dist/${entry}.js`)));
    expect(exported.filter((name) => !named.has(name))).toEqual([]);
  });
});
