import { getEventListeners } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { batchRunFactory } from "../../app/cli/commands/batch.ts";
import { withSettings } from "../../app/cli/flags/experiment.ts";
import { ant, cellular, islands, mapElites, panmictic } from "../../index.ts";
import { eventsOf, linesOf, scratchFolder, skerry, startSkerry } from "../command.ts";

function fileWith(name, text) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

describe("skerry run", () => {
  it("keeps a module's model, of whatever kind, unless --model names another", () => {
    const archive = mapElites({ descriptors: { size: { range: [0, 50], bins: 5 } } });
    const ofIslands = [undefined, cellular(), archive].map((model) => islands({ count: 2, each: { model } }));
    for (const model of [undefined, panmictic(), cellular({ blocks: 2 }), archive, ...ofIslands]) {
      const own = { problem: ant(), preset: "burke", model, measures: [] };
      expect(withSettings(own, { seed: 1 })).toEqual({ ...own, seed: 1, stop: [] });
      expect(withSettings(own, { model: "panmictic" }).model).toEqual(panmictic());
    }
  });

  it("prints the seed that it drew, the best program, and how diversity moved", async () => {
    const { code, stdout } = await skerry("run ant --preset folino --generations 3 --population 50");
    expect(code).toBe(0);
    expect(stdout).toMatch(/^phenotypicEntropy +[\d.]+ +[\d.]+ +[▁-█]{4}$/m);
    const [, fitness, program] = /Best fitness: (\d+)\nBest program.*\n([\s\S]*?)\n\n/.exec(stdout);
    expect((await skerry(["score", "ant", program])).stdout).toBe(`${fitness}\n`);
    expect(
      (await skerry(`run ant --preset folino --generations 3 --population 50 --seed ${/seed (\d+)/.exec(stdout)[1]}`))
        .stdout,
    ).toContain(program);
  });

  it("prints each run's generations, then its result, with consecutive seeds", async () => {
    const [batch, single] = await Promise.all(
      ["5 --runs 3", "7"].map((seed) => skerry(`run parity5 --preset burke --generations 1 --json --seed ${seed}`)),
    );
    const events = batch.stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    const outline = events
      .filter(({ type }) => type === "generation" || type === "result")
      .map(({ type, run }) => `${type} ${run}`);
    expect(outline).toEqual([0, 1, 2].flatMap((run) => [`generation ${run}`, `generation ${run}`, `result ${run}`]));
    expect(eventsOf(batch.stdout, "result").map(({ seed, individuals }) => [seed, individuals])).toEqual([
      [5, 1000],
      [6, 1000],
      [7, 1000],
    ]);
    expect(eventsOf(batch.stdout, "generation").at(-1)).toEqual({
      ...eventsOf(single.stdout, "generation").at(-1),
      run: 2,
    });
  });

  it("prints the same batch when its runs are made side by side", { tags: "slow" }, async () => {
    const folder = scratchFolder();
    const batch = async (threads) => {
      const { stdout } = await skerry(
        `run parity3 --preset folino --population 50 --generations 15 --runs 12 --seed 1 --json --threads ${threads} --csv ${folder}/${threads}`,
      );
      const results = eventsOf(stdout, "result").map((result) => ({ ...result, seconds: 0 }));
      return [linesOf(stdout, "generation"), results, readFileSync(`${folder}/${threads}`, "utf8")];
    };
    const [alone, sideBySide] = await Promise.all([batch(1), batch(3)]);
    expect([sideBySide, alone[1].length]).toEqual([alone, 12]);
  });

  it("makes panmictic runs side by side even when there are more threads than runs", async () => {
    const start = batchRunFactory({ problem: ant(), preset: "burke", generations: 0, seed: 1, threads: 8 }, 3, false);
    const { signal } = new AbortController();
    await (await start(0, signal)).result;
    const second = await start(1, signal);
    // Each run under way listens to the signal.
    expect(getEventListeners(signal, "abort")).toHaveLength(2);
    expect([(await second.result).seed, (await (await start(2, signal)).result).seed]).toEqual([2, 3]);
  });

  it("prints identical generation lines and dumps for 1, 2, 4 and 5 blocks", async () => {
    const folder = scratchFolder();
    const outputs = await Promise.all(
      [1, 2, 4, 5].map(async (blocks) => {
        const { stdout } = await skerry(
          `run ant --preset folino --model cellular --grid 9x7 --blocks ${blocks} --generations 8 --seed 1 --json --dump ${folder}/${blocks}`,
        );
        return [linesOf(stdout, "generation"), readFileSync(`${folder}/${blocks}`, "utf8")];
      }),
    );
    expect(outputs.slice(1)).toEqual(Array(3).fill(outputs[0]));
    expect(outputs[0][0]).toHaveLength(9);
    expect(outputs[0][1].trimEnd().split("\n").at(-1)).toMatch(
      /^{"deme":0,"index":62,"fitness":\d+,"program":"[^"]+"}$/,
    );
  });

  it("passes each flag on", async () => {
    const flags =
      "--population 40 --generations 0 --islands 4 --topology 0:1,1:2 --migrate-every 3 --migration-rate 0.5 --tournament 4";
    const { stdout } = await skerry(
      `run MUX6 --preset folino ${flags} --mutation 0.25 --elite 2 --max-depth 5 --no-early-stop --measures Genotypes --json`,
    );
    expect(eventsOf(stdout, "start")[0].settings).toMatchObject({
      problem: { name: "mux6" },
      model: {
        count: 4,
        topology: {
          edges: [
            [0, 1],
            [1, 2],
          ],
        },
        migration: { every: 3, rate: 0.5 },
      },
      selection: { size: 4 },
      ...{
        population: 40,
        crossoverRate: 0.75,
        mutationRate: 0.25,
        elite: 2,
        maxDepth: 5,
        initialDepth: [2, 5],
        earlyStop: false,
      },
      measures: ["genotypes"],
    });
  });

  it("learns a table under each model, and says what it left out", { tags: "slow" }, async () => {
    const rows = Array.from({ length: 30 }, (_, row) => `p${row};${row},5;${row % 7};${(row + 0.5) * (row % 7) * 2}`);
    const path = fileWith("plots.csv", `Plot;Long side;Short;Area\n${rows.join("\n")}\n`);
    for (const model of ["panmictic", "islands", "cellular"]) {
      const { stdout, stderr } = await skerry(
        `run ${path} --preset folino --target area --functions +,*,sin --constants --model ${model} --seed 1 --json`,
      );
      expect(eventsOf(stdout, "result")[0].best).toEqual({
        fitness: 0,
        program: expect.stringContaining('"Long side"'),
      });
      expect(stderr).toContain('set aside the column "Plot"');
    }
  });

  it("stops by a rule", async () => {
    const { stdout } = await skerry(
      "run parity6 --preset folino --population 50 --seed 1 --stop-stagnant 4 --stop-collapsed genotypes:0.01 --json",
    );
    const { generation, improvedAt } = eventsOf(stdout, "generation").at(-1);
    expect([generation - improvedAt, eventsOf(stdout, "result")[0].ending]).toEqual([4, "stopped"]);
  });

  it.runIf(existsSync("/dev/full"))("still prints its results when the dump cannot be written", async () => {
    const { code, stdout, stderr } = await skerry(
      "run parity3 --preset folino --population 50 --generations 1 --runs 2 --threads 1 --dump /dev/full",
    );
    expect([code, stdout]).toEqual([1, expect.stringContaining("of 2 runs")]);
    expect(stderr).toMatch(/\nskerry: cannot write \/dev\/full: ENOSPC[^\n]*\n$/);
  });

  it("walks another trail", async () => {
    const { stdout } = await skerry(`score ant move --steps 2 --trail ${fileWith("line.txt", ".###\n....\n")}`);
    expect(stdout).toBe("1\n");
  });

  it("ends on Ctrl-C with the best so far", async () => {
    const run = startSkerry("run parity9 --preset folino --generations 1000000 --max-depth 6");
    await run.printed(/generation \d+ of/);
    run.child.kill("SIGINT");
    expect(await run.done).toMatchObject({
      code: 130,
      stdout: expect.stringMatching(/Interrupted at generation \d+.*Best program/s),
    });
  });

  it("has help with examples", async () => {
    expect(await skerry("run --help")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/--replacement.*Examples:\n {2}skerry run/s),
    });
  });
});

describe("bad input", () => {
  async function expectRefusal(args, cause) {
    const { code, stdout, stderr } = await skerry(args);
    expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
    expect(stderr).not.toMatch(/\n\s+at /);
  }

  it.each([
    ["run beetle", 'unknown problem "beetle"'],
    ["run missing.csv", "there is no file missing.csv"],
    ["run parity99", "the N of parityN must be a whole number from 2 to 20"],
    ["run ant --measures genotypes,joy", 'unknown measure "joy"'],
    ["run ant --preset folino --population 4", "--population of 4 is too small for 5 islands"],
    ["run ant --migration-rate 1.5", "--migration-rate must be a number from 0 to 1, not 1.5"],
    ["run ant --crossover half", "It must be a number"],
    ["run ant --model panmictic --blocks 2", "--blocks needs --model cellular"],
    ["run quartic --steps 5", "--steps is only for the ant"],
    ["run ant --dump /no/such/folder/file", "--dump cannot write"],
    ["run ant --crossover 1 --mutation-kind point", "--mutation-kind needs a --mutation rate above 0"],
    ["run ant --runs 3 --seed 9007199254740990", "goes past the last seed"],
    ["run ant --islands 4096 --population 8192 --topology complete", "the limit of 262,144 routes"],
    ["run ant --checkpoint saved --csv saved/../saved/run.skerry", "--csv would overwrite the checkpoint"],
    ["score ant (progn2", "malformed program"],
  ])("%s exits with 2 and names the cause", expectRefusal);

  it("in a trail or a table is refused with its place", async () => {
    await expectRefusal(
      `run ant --preset folino --trail ${fileWith("trail.txt", ".#.\n.?.\n")}`,
      "trail.txt, line 2, column 2",
    );
    await expectRefusal(`run ${fileWith("t.csv", "x,y\n1,2\n2,oops\n3,4\n4,5\n")} --target y`, "line 3");
  });

  it("cannot make an output overwrite the table", async () => {
    const path = fileWith("t.csv", "x,y\n1,2\n2,3\n");
    for (const flag of ["--dump", "--csv"])
      await expectRefusal(`run ${path} --preset folino --target y ${flag} ${path}`, "the run reads that file");
    expect(readFileSync(path, "utf8")).toBe("x,y\n1,2\n2,3\n");
  });
});
