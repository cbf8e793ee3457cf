import type { Logged } from "../../../../sinks/log/log-event.ts";
import type { RunHistory } from "../../../../sinks/log/run-history.ts";
import { isFit } from "../state/runs.ts";

export type Figures = Logged<"generation" | "deme">;
export type Reading = (figures: Figures) => number | null | undefined;

/** A figure that each generation has. */
export interface Series {
  readonly name: string;
  readonly title: string;
  readonly meaning: string;
  readonly read: Reading;
}

export function progressSeries(run: RunHistory): Series[] {
  const direction = run.start.settings.maximize ? "higher" : "lower";
  const best = isFit(run)
    ? { title: "The search's error", meaning: "Each generation's lowest loss, as a share of a constant's" }
    : { title: "Best fitness", meaning: `The fittest program of each generation: ${direction} is better` };
  return [
    { name: "best", ...best, read: (figures) => figures.best },
    {
      name: "meanSize",
      title: "Mean size",
      meaning: "How many nodes a program has, on average",
      read: ({ meanSize }) => meanSize,
    },
  ];
}

export function measureSeries({ start: { settings } }: RunHistory): Series[] {
  return settings.measures.map((name) => ({
    name,
    title: titleOf(name),
    meaning: String(settings.meanings?.[name] ?? ""),
    read: ({ measures }) => (Object.hasOwn(measures, name) ? measures[name] : undefined),
  }));
}

/** `phenotypicSd` as "Phenotypic deviation". A name that is not in camel case is left as its author wrote it. */
export function titleOf(name: string): string {
  if (!/^[a-z]+([A-Z][a-z]+|\d)*$/.test(name)) return name;
  const words = name
    .replace(/[A-Z]|\d+/g, (start) => ` ${start.toLowerCase()}`)
    .replace(/ sd\b/, " deviation")
    .replace("pseudo ", "pseudo-")
    .replace(/^qd /, "QD ");
  return words[0].toUpperCase() + words.slice(1);
}
