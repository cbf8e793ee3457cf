import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadStudy, parity, runStudy } from "skerry";
import { expect, test } from "vitest";
import { scratchFolder } from "../command.ts";
import { dataOf, textOf } from "./outputs.ts";

const settings = { preset: "burke", problem: parity({ bits: 3 }), population: 20, generations: 2, measures: [] };
const inProcess = (study, out, options) => runStudy(study, { out, threads: 1, ...options });
const outputsOf = (out) => [...dataOf(out), textOf(out, "report.html"), textOf(out, "study.json")];

test("an extended study makes only the runs that it lacks, and equals one that was made whole", async () => {
  const steps = [0, 1, 2, 3, 4, 5].map((elite) => ({ elite }));
  const study = { settings, variants: { plain: {}, stepped: { steps } } };
  const [whole, out] = [scratchFolder(), scratchFolder()];
  const found = [];
  for (const runs of [3, 4, 8]) {
    const seen = [];
    await inProcess({ ...study, runs }, out, { onProgress: ({ done }) => seen.push(done) });
    found.push(seen[0]);
  }
  // Three runs take the steps 0, 3 and 5, and four take 0, 2, 3 and 5.
  expect(found).toEqual([0, 6, 8]);
  await inProcess({ ...study, runs: 8 }, whole);
  expect(outputsOf(out)).toEqual(outputsOf(whole));
  await expect(inProcess({ ...study, runs: 4 }, out)).rejects.toThrow("has 8 runs in each group, not 4");
});

test("an extension that was interrupted does not bind the study", async () => {
  const out = scratchFolder();
  await inProcess({ settings, runs: 1 }, out);
  const stop = new AbortController();
  const onProgress = ({ done }) => done === 3 && stop.abort(new Error("enough"));
  await expect(inProcess({ settings, runs: 900 }, out, { signal: stop.signal, onProgress })).rejects.toThrow("enough");
  const { findings } = await inProcess({ settings, runs: 2 }, out);
  expect(await findings.sample({}, (run) => run.seed)).toEqual([1, 2]);
});

test("a study of the release is extended, and keeps its saved runs", async () => {
  const [folder, whole] = [scratchFolder(), scratchFolder()];
  cpSync(join(import.meta.dirname, "../release/stored/study-burke"), folder, { recursive: true });
  const out = join(folder, "out");
  const writtenAt = () => ["0-0", "1-0"].map((file) => statSync(join(out, "saved-runs", file)).mtimeMs);
  const before = writtenAt();
  const stored = await loadStudy(join(folder, "study.ts"));
  await inProcess({ ...stored, runs: 3 }, out);
  await inProcess({ ...stored, runs: 3 }, whole);
  expect(writtenAt()).toEqual(before);
  expect(textOf(out, "report.html")).toEqual(textOf(whole, "report.html"));
});

test("a figure that the report no longer draws is removed, and the user's own files stay", async () => {
  const out = scratchFolder();
  const figure = (name) => join(out, "figures", `${name}.svg`);
  const drawing = (name) => ({ settings, runs: 1, review: () => ({ figures: [{ name, title: name, panels: [] }] }) });
  await inProcess(drawing("first"), out);
  copyFileSync(figure("first"), figure("kept"));
  // The release marked no figure, so only its report knows them.
  writeFileSync(figure("first"), readFileSync(figure("first"), "utf8").replace(/<!--.*-->/, ""));
  await inProcess(drawing("second"), out);
  rmSync(join(out, "report.html"));
  await inProcess(drawing("third"), out);
  const drawn = textOf(out, "report.html").match(/(?<=href="figures\/)[^"]+/g);
  expect(readdirSync(join(out, "figures")).sort()).toEqual([...drawn, "kept.svg"].sort());
});
