// What the history lacks is worked out from what it holds, so a log that was saved from the page says the same.
import { grouped } from "../../../../core/numbers.ts";
import type { History } from "../../../../sinks/log/history.ts";
import type { RunHistory } from "../../../../sinks/log/run-history.ts";
import { LACKS_DETAILS, type ViewState } from "./view.ts";

type Pictures = "grids" | "fronts" | "archives";

function shareKept(run: RunHistory, series: "generations" | "demes" | Pictures): string {
  const { first, last, size } = run[series];
  const span = first && last ? last.generation - first.generation + 1 : 0;
  return size < span ? `${grouped(size)} of ${grouped(span)} generations` : "";
}

export function sampledGenerations(run: RunHistory): string {
  const share = shareKept(run, "generations");
  return share && `Sampled: ${share} are kept.`;
}

export function sampledDemes(run: RunHistory): string {
  const share = shareKept(run, "demes");
  return share && `Sampled: each deme's figures are kept for ${share}.`;
}

export function sampledPictures(run: RunHistory): string {
  const share = shareKept(run, "grids") || shareKept(run, "fronts") || shareKept(run, "archives");
  return share && `Sampled: ${share} are pictured.`;
}

/** Why the generation shown has no picture. */
export function lackOf({ run, generation }: ViewState, pictures: Pictures): string {
  const name = { grids: "heat maps", fronts: "earlier fronts", archives: "earlier archives" }[pictures];
  if (!run.start.details) return `This log holds no ${name}. ${LACKS_DETAILS}`;
  return sentences(`Generation ${grouped(generation)} has no picture.`, sampledPictures(run));
}

export function sampledMigrations({ migrations, start }: RunHistory): string {
  const { every = 1 } = (start.settings.model.migration ?? {}) as { every?: number };
  return migrations.spacing > every || migrations.isCrowded ? "Sampled: not every migration is kept." : "";
}

export function sampledCommands({ commands }: RunHistory): string {
  return commands.hasThinned || commands.isCrowded ? "Sampled: not every command may be kept." : "";
}

/** Runs are numbered in turn, so the highest number says how many there have been. */
export function forgottenRuns({ runs }: History): string {
  const total = Math.max(-1, ...runs.keys()) + 1;
  return runs.size < total ? `Only ${grouped(runs.size)} of ${grouped(total)} runs are kept here.` : "";
}

export function sentences(...all: (string | false | undefined)[]): string {
  return all.filter(Boolean).join(" ");
}
