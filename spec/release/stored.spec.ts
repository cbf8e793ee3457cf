// The release 474037b wrote the files in stored/. Users have such files, so never record them again.
import { cpSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { exportFormula, loadModel, loadStudy, resume, runStudy } from "../../dist/index.js";
import { eventsOf, scratchFolder, skerry, startSkerry } from "../command.ts";
import { moveModule, STORED_MODULE_PATH } from "./move-module.ts";
import { figuresOf, forgivingLogarithms, outcomeOf, rowsOf } from "./outcome.ts";

const STORED = fileURLToPath(new URL("stored", import.meta.url));
const read = (...path) => readFileSync(join(STORED, ...path), "utf8");

function copyOf(name) {
  const folder = realpathSync(scratchFolder());
  cpSync(join(STORED, name), folder, { recursive: true });
  return folder;
}

describe("a checkpoint of the release ends as its uninterrupted run did", () => {
  async function expectToGoOn(name, folder) {
    const { program, ...found } = await outcomeOf(await resume(join(folder, "checkpoint"), { threads: 1 }));
    const { firstResumed, program: best, ...whole } = JSON.parse(read(name, "uninterrupted.json"));
    const pinned = { ...whole, generations: whole.generations.slice(firstResumed) };
    expect(forgivingLogarithms(found, pinned)).toEqual(pinned);
    // A best that was found before the checkpoint need not be announced again.
    expect(program ?? best).toBe(best);
  }

  test("with no preset named, migrants on their way, ancestors and a stop rule that is counting", () =>
    expectToGoOn("half-way", copyOf("half-way")));

  test("with no preset named and no progress yet", () => expectToGoOn("no-progress", copyOf("no-progress")));

  test("with a module that has its own problem, operator and measure", async () => {
    const folder = copyOf("module");
    moveModule(join(folder, "checkpoint", "run.skerry"), STORED_MODULE_PATH, join(folder, "experiment.ts"));
    await expectToGoOn("module", folder);
  });
});

test("watch serves an event log of the release", async () => {
  const watch = startSkerry(["watch", join(STORED, "events.jsonl"), "--port", "0"]);
  const [url] = await watch.printed(/http:\/\/[\w.]+:\d+(?=\D)/);
  let text = "";
  for await (const chunk of (await fetch(`${url}/events`)).body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/"type":"(result|failure)".*\n/.test(text)) break;
  }
  const served = [...text.matchAll(/^data: ?(.*)\n/gm)].map(([, json]) => JSON.parse(json));
  const ofType = (wanted) => served.filter(({ type }) => type === wanted);
  const log = read("events.jsonl");
  expect(ofType("generation").map(figuresOf)).toEqual(eventsOf(log, "generation").map(figuresOf));
  expect(ofType("result")).toMatchObject(eventsOf(log, "result").map(({ seed, best }) => ({ seed, best })));
});

describe("a model that the release fitted", () => {
  const model = join(STORED, "model", "model.json");
  const predictions = rowsOf(read("model", "predictions.csv"));

  test("predicts the same numbers", async () => {
    const { code, stdout } = await skerry(["predict", model, join(STORED, "model", "table.csv")]);
    expect(code).toBe(0);
    expect(rowsOf(stdout)).toMatchObject(predictions);
  });

  test("exports JavaScript that computes them", async () => {
    const code = exportFormula(await loadModel(model), "js");
    const { predict } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
    expect(rowsOf(read("model", "table.csv")).map(predict)).toEqual(
      predictions.map(({ prediction }) => expect.closeTo(prediction, 10)),
    );
  });

  test.each(["python", "latex"])("exports the same formula to %s", async (language) => {
    const formula = JSON.parse(read("model", "formulas.json"))[language];
    expect(exportFormula(await loadModel(model), language)).toContain(formula);
  });
});

/** In the release's runs.csv, the settings follow the last measure. How they are listed is not pinned. */
function withoutSettings(row) {
  const cells = Object.entries(row);
  return Object.fromEntries(cells.slice(0, cells.findLastIndex(([name]) => name.endsWith("editDistance2")) + 1));
}

test.each(["study-burke", "study-no-preset"])("the half-finished %s goes on to the release's figures", async (name) => {
  const folder = copyOf(name);
  const out = join(folder, "out");
  const saved = readdirSync(join(out, "saved-runs")).filter((file) => file !== "study");
  const writtenAt = () => saved.map((file) => statSync(join(out, "saved-runs", file)).mtimeMs);
  const before = writtenAt();
  const { failures } = await runStudy(await loadStudy(join(folder, "study.ts")), { out, threads: 1 });
  expect(failures).toEqual([]);
  const pinned = rowsOf(read(name, "uninterrupted.csv")).map(withoutSettings);
  expect(forgivingLogarithms(rowsOf(readFileSync(join(out, "runs.csv"), "utf8")), pinned)).toMatchObject(pinned);
  // A saved run that could not be read would be made again without a word.
  expect(writtenAt()).toEqual(before);
});
