import "../settings/no-eval.ts";
import { InputError, messageOf } from "../../../core/input-error.ts";
import { evolve } from "../../../platform/evolve.ts";
import { offerSource } from "../../dashboard/port-source.ts";
import { RunSource } from "../../dashboard/run-source.ts";
import { refusalOf } from "../settings/field.ts";
import { FILE_FIELDS, FIT_GROUPS, SEARCH_FIELDS } from "../settings/fit-settings.ts";
import { experimentOf } from "../settings/run-settings.ts";
import type { Answers, Job, Reply } from "./jobs.ts";
import { fitTable, previewOf } from "./tables.ts";

self.onmessage = async ({ data: job, ports: [port] }: MessageEvent<Job>) => {
  const reply = (message: Reply<unknown>): void => self.postMessage(message);
  const source = new RunSource({ pace: job.type === "run" ? job.pace : undefined });
  offerSource(source, port);
  try {
    reply({ answer: await answerTo(job, source) });
  } catch (error) {
    reply({
      refusal:
        error instanceof InputError
          ? refusalOf(error, [...FILE_FIELDS, ...SEARCH_FIELDS], FIT_GROUPS)
          : { message: messageOf(error) },
    });
  }
};

async function answerTo(job: Job, source: RunSource): Promise<Answers[Job["type"]]> {
  if (job.type === "read") return previewOf(job.file, job.settings);
  if (job.type === "fit") return fitTable(job, source);
  const run = evolve(experimentOf(job.settings));
  source.watch(run);
  const { ending, solved, generation, evaluations, best } = await run.result;
  return { ending, solved, generation, evaluations, fitness: best.fitness };
}
