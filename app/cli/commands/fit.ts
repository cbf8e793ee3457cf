import { basename } from "node:path";
import type { Run } from "../../../actors/run.ts";
import { count, figure } from "../../../core/numbers.ts";
import { MODEL, saveModel } from "../../../fit/export/model-file.ts";
import { fit } from "../../../fit/fit.ts";
import { seededFitOptions } from "../../../fit/options.ts";
import { paperMeasures } from "../../../metrics/measures/paper-measures.ts";
import { fitEvent } from "../../../sinks/log/fit-event.ts";
import { FIT_PAGE, savePage } from "../../fit-page/save-page.ts";
import { type FitFlags, searchFlags } from "../flags/fit.ts";
import { optionsFrom } from "../flags/flag.ts";
import { placementFrom } from "../flags/placement.ts";
import { loadTestData, loadTrainingData } from "../flags/tables/table.ts";
import { interruption } from "../interrupt.ts";
import { checkOutputs } from "../output/check-outputs.ts";
import { fitJson, fitReport } from "../output/fit-report.ts";
import { Progress } from "../output/progress.ts";
import { print, reportUnwritten } from "../output/standard-output.ts";
import { csvOutput, openWatchers } from "./watchers.ts";

export async function fitCommand(path: string, flags: FitFlags): Promise<void> {
  const { seconds, save, report, csv, force } = flags;
  // A wrong flag is refused before a large table is read.
  const options = await seededFitOptions({ ...optionsFrom(searchFlags, flags), ...placementFrom(flags) });
  await checkOutputs(
    [{ flag: "--save", path: save, kind: MODEL }, { flag: "--report", path: report, kind: FIT_PAGE }, csvOutput(flags)],
    [path, flags.test],
    force,
  );
  const data = await loadTrainingData(path, flags);
  const test = flags.test === undefined ? undefined : await loadTestData(flags.test, data, flags);

  const { signal } = interruption();
  const watchers = await openWatchers(flags, { signal });
  const measures = csv === undefined && flags.dashboard === undefined ? [] : paperMeasures();
  const progress = new Progress();
  const columns = `${JSON.stringify(data.target.name)} from ${count(new Set(data.inputs.map(({ source }) => source?.column)).size, "column")}`;
  progress.say(`fitting ${columns} in ${count(data.target.values.length, "row")}, seed ${options.seed}`);
  const onStart = (run: Run): void => {
    watchers.attach(run, 0);
    showProgress(run, progress, seconds);
  };
  try {
    const result = await fit(data, { ...options, test, measures, signal, onStart }).finally(() => progress.clear());
    watchers.next(fitEvent(result, data));
    // Saving comes first, as a reader that stalls can hold the printing up for good.
    if (save !== undefined) {
      await saveModel(save, result, { force }).then(
        () => progress.say(`saved the choice and the front in ${save}`),
        (error) => reportUnwritten(save, error),
      );
    }
    if (report !== undefined) {
      await savePage(report, { result, data, test, tableName: basename(path) }, force).then(
        () => progress.say(`wrote the report ${report}`),
        (error) => reportUnwritten(report, error),
      );
    }
    await print([flags.json ? fitJson(result, data) : fitReport(result, data)]);
  } catch (error) {
    if (error !== signal.reason) throw error;
  } finally {
    await watchers.finish();
  }
}

function showProgress(run: Run, progress: Progress, seconds?: number): void {
  const startedAt = performance.now();
  let generations = 0;
  let best = "";
  run.events$.subscribe((event) => {
    if (event.type === "start") generations = event.settings.generations;
    if (event.type === "notice") progress.say(event.message);
    if (event.type === "best")
      best = `, best loss ${figure(event.fitness)} of a constant's, with ${count(event.program.size, "node")}`;
    if (event.type !== "generation") return;
    const done = seconds ? (performance.now() - startedAt) / 1000 - run.pausedSeconds : event.generation;
    const status = (): string => `generation ${event.generation}${seconds ? "" : ` of ${generations}`}${best}`;
    if (event.generation === 0) progress.say(status());
    progress.update(done, seconds ?? generations, status);
  });
}
