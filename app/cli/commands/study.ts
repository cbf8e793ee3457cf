import { existsSync } from "node:fs";
import { parse } from "node:path";
import { InputError } from "../../../core/input-error.ts";
import { count } from "../../../core/numbers.ts";
import type { StudyProgress } from "../../../studies/make-runs.ts";
import { burke } from "../../../studies/papers/burke.ts";
import { folino } from "../../../studies/papers/folino.ts";
import { outcomeTable } from "../../../studies/report/tables.ts";
import { runStudy, type StudyResult } from "../../../studies/run-study.ts";
import { loadStudy, type Study } from "../../../studies/study.ts";
import { commandLine } from "../flags/flag.ts";
import { placementFrom } from "../flags/placement.ts";
import type { StudyFlags } from "../flags/study.ts";
import { interruption } from "../interrupt.ts";
import { columns } from "../output/columns.ts";
import { Progress } from "../output/progress.ts";

const PAPERS = new Map(Object.entries({ burke, folino }));

export async function studyCommand(argument: string, flags: StudyFlags): Promise<void> {
  const placement = placementFrom(flags);
  const given = await studyNamed(argument);
  const study = { ...given, runs: flags.runs ?? given.runs, seed: flags.seed ?? given.seed };
  const choices = (["runs", "seed"] as const).flatMap((name) => (name in flags ? [`--${name}`, `${flags[name]}`] : []));
  const out = flags.out ?? parse(argument).name;
  const { signal } = interruption();
  const progress = new Progress();
  let latest: StudyProgress | undefined;

  function onProgress(now: StudyProgress): void {
    const { done, total, secondsLeft } = now;
    if (!latest) progress.say(`${count(total, "run")}${done > 0 ? `, of which ${out} has ${done}` : ""}`);
    latest = now;
    progress.update(done, total, () => `${done} of ${total} runs${secondsLeft ? `, ${timeLeft(secondsLeft)}` : ""}`);
    if (done === total) progress.say("Writing the report");
  }

  try {
    const result = await runStudy(study, {
      ...placement,
      out,
      force: flags.force,
      signal,
      command: commandLine(["study", argument, "--out", "DIR", ...choices]),
      onProgress,
      onNotice: (message) => progress.say(message),
    });
    console.log(await summaryOf(result));
    if (result.failures.length === 0) return;
    progress.say(`skerry: ${count(result.failures.length, "run")} failed; the same command tries again`);
    process.exitCode = 1;
  } catch (error) {
    if (!signal.aborted) throw error;
    progress.say(
      `Interrupted${latest ? ` after ${latest.done} of ${latest.total} runs` : ""}; the same command goes on`,
    );
  } finally {
    progress.clear();
  }
}

async function studyNamed(argument: string): Promise<Study> {
  const paper = PAPERS.get(argument.toLowerCase());
  if (paper) return paper;
  const isModule = /\.[cm]?[jt]s$/i.test(argument);
  if (isModule && existsSync(argument)) return loadStudy(argument);
  const cause = isModule ? `there is no file ${argument}` : `unknown study "${argument}"`;
  throw new InputError(`${cause}; name ${[...PAPERS.keys()].join(", ")} or a study module`);
}

function timeLeft(seconds: number): string {
  if (seconds < 100) return `about ${Math.ceil(seconds)} s left`;
  return seconds < 6000 ? `about ${Math.round(seconds / 60)} min left` : `about ${(seconds / 3600).toFixed(1)} h left`;
}

async function summaryOf({ findings, conclusions, verdicts, report }: StudyResult): Promise<string> {
  const { header, rows } = await outcomeTable(findings);
  const shown = ["Group", "Runs", "Median best", "Median size", "Success"].map((name) => header.indexOf(name));
  const outcomes = [header, ...rows].map((row) => shown.map((column) => row[column]));
  const claims = verdicts.map(({ statement, verdict }) => [verdict, statement]);
  const headlines = conclusions.map(({ headline }) => `${headline}\n`).join("");
  const parts = [columns(outcomes, 4), headlines, claims.length > 0 && columns(claims, 0), `Report: ${report}`];
  return parts.filter(Boolean).join("\n");
}
