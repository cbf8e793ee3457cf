import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { VERSION } from "../../core/version.ts";
import {
  ant,
  cellular,
  editDistance1,
  evolve,
  InputError,
  islands,
  paperMeasures,
  regression,
  resume,
  stopOnStagnation,
  whenFalling,
} from "../../index.ts";
import { readRun } from "../../platform/node/checkpoint.ts";
import { eventsOf, linesOf, scratchFolder, skerry, startSkerry } from "../command.ts";
import { collect, outcomeOf } from "../runs.ts";

const small = {
  problem: ant(),
  preset: "folino",
  population: 60,
  generations: 14,
  seed: 1,
  measures: paperMeasures(),
  front: true,
  threads: 1,
};

async function savedAt(generation, options = {}) {
  const checkpoint = scratchFolder();
  const run = evolve({ ...small, ...options, checkpoint });
  run.generations$.subscribe((event) => event.generation === generation && run.abort());
  return { checkpoint, events: (await outcomeOf(run)).events };
}

/** Changes a file's content as a faulty writer would: the checksum fits. */
function rewrite(path, bytes, change) {
  const [name, version] = bytes.toString("latin1", 0, 40).split(" ");
  const body = change(bytes.subarray(bytes.indexOf("\n") + 1));
  const header = `${name} ${version} ${createHash("sha256").update(body).digest("hex")}\n`;
  writeFileSync(path, Buffer.concat([Buffer.from(header), body]));
}

describe("a checkpoint", () => {
  it("keeps a long table whole, reads it into memory that threads share, and notices damage to it", async () => {
    const checkpoint = join(scratchFolder(), "saved");
    const [x, y] = ["x", "y"].map((name, at) => ({
      name,
      values: new Float64Array(70_000).map((_, row) => row / (3 + at)),
    }));
    const problem = regression({ inputs: [x], target: y });
    const first = await evolve({ problem, preset: "burke", population: 10, generations: 1, threads: 1, checkpoint })
      .result;
    const { inputs, target } = (await readRun(checkpoint)).serialized.experiment.problem.options;
    expect(Buffer.from(target.values.slice().buffer).equals(Buffer.from(y.values.buffer))).toBe(true);
    expect(inputs[0].values.every((value, row) => value === x.values[row])).toBe(true);
    expect(target.values.buffer).toBeInstanceOf(SharedArrayBuffer);
    expect((await readRun(checkpoint, false)).serialized.experiment.population).toBe(10);
    expect((await (await resume(checkpoint, { threads: 1 })).result).best.fitness).toBe(first.best.fitness);

    const path = join(checkpoint, "run.skerry");
    const bytes = readFileSync(path);
    for (const damaged of [
      bytes.subarray(0, -3),
      bytes.subarray(0, 300),
      Buffer.from(bytes).fill(1, 500_000, 500_001),
    ]) {
      writeFileSync(path, damaged);
      await expect(resume(checkpoint)).rejects.toThrow("its checksum is wrong");
    }
  });

  it("continues from any generation, on any placement, as if nothing had happened", async () => {
    const models = fc.constantFrom(
      cellular(),
      cellular({ blocks: 4 }),
      islands({ migration: { every: 2, lag: 5 } }),
      islands({
        count: 3,
        each: { model: cellular() },
        migration: { every: 3, when: whenFalling({ measure: editDistance1() }) },
      }),
    );
    const threads = fc.integer({ min: 1, max: 3 });
    await fc.assert(
      fc.asyncProperty(models, fc.nat(14), threads, threads, async (model, generation, before, after) => {
        const { checkpoint, events } = await savedAt(generation, { model, threads: before });
        const rest = await outcomeOf(await resume(checkpoint, { threads: after }));
        expect({ ...rest, events: [...events, ...rest.events] }).toEqual(await outcomeOf(evolve({ ...small, model })));
      }),
      { numRuns: 20 },
    );
  });

  it("is there from the start", async () => {
    const checkpoint = join(scratchFolder(), "new", "folder");
    const run = evolve({ ...small, checkpoint });
    run.events$.subscribe(({ type }) => type === "start" && run.abort());
    await expect(run.result).rejects.toMatchObject({ name: "AbortError" });
    expect(await outcomeOf(await resume(checkpoint))).toEqual(await outcomeOf(evolve(small)));
  });

  it("carries a stop rule's state", async () => {
    const options = { generations: 500, stop: [stopOnStagnation({ generations: 5 })] };
    const whole = await outcomeOf(evolve({ ...small, ...options }));
    const { checkpoint } = await savedAt(whole.result.generation - 2, options);
    expect((await outcomeOf(await resume(checkpoint))).result).toEqual({ ...whole.result, ending: "stopped" });
  });

  it("is not begun by a run that is aborted at once, and then resumes only to start and end", async () => {
    const [signal, unused] = [AbortSignal.abort(), scratchFolder()];
    await expect(evolve({ ...small, checkpoint: unused, signal }).result).rejects.toBe(signal.reason);
    const run = await resume((await savedAt(3)).checkpoint, { signal });
    const events = collect(run.events$);
    await run.result;
    expect(events).toMatchObject([
      { type: "start", resumedAt: 3 },
      { type: "result", generation: 3 },
    ]);
    expect(readdirSync(unused)).toEqual([]);
  });

  it("is refused when unreadable, or saved by a newer version, but opens in a later one", async () => {
    const [{ checkpoint }, odd] = [await savedAt(0), scratchFolder()];
    mkdirSync(join(odd, "run.skerry"));
    await expect(resume(odd)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(/^cannot read/),
    });
    const [path, other] = [join(checkpoint, "run.skerry"), VERSION.replace(/\d/g, "9")];
    rewrite(path, readFileSync(path), (body) => Buffer.from(body.toString("latin1").replace(VERSION, other), "latin1"));
    await expect(resume(checkpoint)).rejects.toThrow(`comes from a newer Skerry (${other};`);
    rewrite(path, readFileSync(path), (body) =>
      Buffer.from(body.toString("latin1").replace(other, VERSION.replace(/\d/g, "0")), "latin1"),
    );
    writeFileSync(join(checkpoint, "progress.skerry.0123abcd.partial"), "half");
    expect((await (await resume(checkpoint)).result).generation).toBe(14);
    expect(readdirSync(checkpoint)).toEqual(["progress.skerry", "run.skerry"]);
  });

  it("is never overwritten by a fresh run", async () => {
    const { checkpoint } = await savedAt(3);
    const contents = () => readdirSync(checkpoint).map((name) => [name, readFileSync(join(checkpoint, name), "hex")]);
    const before = contents();
    await expect(evolve({ ...small, checkpoint }).result).rejects.toThrow("already holds a checkpoint");
    expect(contents()).toEqual(before);
  });

  it("is refused when missing, foreign or newer", async () => {
    const [{ checkpoint }, other] = [await savedAt(3), await savedAt(3)];
    const path = join(checkpoint, "progress.skerry");
    await expect(resume(scratchFolder())).rejects.toThrow("holds no checkpoint");
    writeFileSync(path, readFileSync(path, "latin1").replace(" 2 ", " 3 "), "latin1");
    await expect(resume(checkpoint)).rejects.toThrow("comes from a newer Skerry");
    writeFileSync(path, "name,age\n");
    await expect(resume(checkpoint)).rejects.toThrow("was not written by Skerry");
    copyFileSync(join(other.checkpoint, "progress.skerry"), path);
    await expect(resume(checkpoint)).rejects.toThrow("belongs to another run");
  });

  it("is refused wherever it is changed or cut", async () => {
    const { checkpoint } = await savedAt(3);
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom("run.skerry", "progress.skerry"),
        fc.nat(),
        fc.nat(255),
        async (name, at, flip) => {
          const path = join(checkpoint, name);
          const bytes = readFileSync(path);
          const place = at % bytes.length;
          writeFileSync(
            path,
            flip ? bytes.map((byte, index) => (index === place ? byte ^ flip : byte)) : bytes.subarray(0, place),
          );
          await expect(resume(checkpoint)).rejects.toBeInstanceOf(InputError);
          writeFileSync(path, bytes);
        },
      ),
    );
  });

  it.each(["run.skerry", "progress.skerry"])(
    "is refused or runs to an end, even when damage to %s carries a fresh checksum",
    async (name) => {
      const { checkpoint } = await savedAt(12, { population: 10, initialDepth: [1, 2], maxDepth: 3 });
      const path = join(checkpoint, name);
      const bytes = readFileSync(path);
      await fc.assert(
        fc.asyncProperty(fc.nat(), fc.nat(255), async (place, value) => {
          rewrite(path, bytes, (body) => body.map((byte, index) => (index === place % body.length ? value : byte)));
          const ending = await resume(checkpoint, { threads: 1 })
            .then(({ result }) => result)
            .catch((error) => error);
          if (ending instanceof Error) expect(ending).toBeInstanceOf(InputError);
          else expect(ending.population()).toHaveLength(10);
        }),
        { numRuns: 200 },
      );
    },
  );
});

describe("the command", () => {
  const args =
    "run ant --preset folino --population 200 --generations 150 --max-depth 8 --migration-lag 3 --seed 1 --no-early-stop --json";

  it.each([
    ["SIGKILL", "--checkpoint-every 4", null],
    ["SIGINT", "--threads 2", 130],
  ])("resumes after %s with the same lines, result and dump", { tags: "slow" }, async (signal, flags, code) => {
    const folder = scratchFolder();
    const whole = skerry(`${args} --threads 1 --dump ${folder}/whole`);
    const first = startSkerry(`${args} ${flags} --checkpoint ${folder}/saved`);
    // Output that nobody reads holds the run, so it cannot end before the signal.
    first.child.stdout.once("data", () => first.child.stdout.pause());
    await vi.waitUntil(
      () =>
        signal === "SIGINT" ? first.child.stdout.readableLength > 8000 : existsSync(`${folder}/saved/progress.skerry`),
      60_000,
    );
    first.child.kill(signal);
    first.child.stdout.resume();
    const stopped = await first.done;
    const rest = await skerry(`resume ${folder}/saved --json --threads 3 --dump ${folder}/rest`);
    const [{ resumedAt }] = eventsOf(rest.stdout, "start");
    const { stdout } = await whole;
    const results = [rest.stdout, stdout].map((text) => ({ ...eventsOf(text, "result")[0], seconds: 0 }));
    expect([stopped.code, rest.code, resumedAt < 150]).toEqual([code, 0, true]);
    expect(linesOf(rest.stdout, "generation")).toEqual(linesOf(stdout, "generation").slice(resumedAt + 1));
    expect(results[0]).toEqual(results[1]);
    expect(readFileSync(`${folder}/rest`, "utf8")).toBe(readFileSync(`${folder}/whole`, "utf8"));
    if (signal === "SIGINT")
      expect(eventsOf(stopped.stdout, "result")).toMatchObject([{ ending: "aborted", generation: resumedAt }]);
  });
});
