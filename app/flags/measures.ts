import type { Model } from "../../actors/models.ts";
import type { Measure } from "../../metrics/measure.ts";
import { paperMeasureFactories } from "../../metrics/paper-measures.ts";
import { choose } from "./choices.ts";

const papers: readonly Measure[] = paperMeasureFactories.map((create) => create());
const BY_NAME = Object.fromEntries(papers.map((measure) => [measure.name, measure]));

export function measureNamed(name: string): Measure {
  return choose("measure", name, BY_NAME);
}

/** A group leaves out the measures that the model cannot have, whereas naming one of those is an error. */
export function measuresNamed(names: readonly string[], model: Model | undefined): Measure[] {
  const demes = model?.kind === "islands" ? [model.each, ...(model.demes ?? [])] : [{ model }];
  const hasGrid = demes.some((deme) => deme?.model?.kind === "cellular");
  const possible = papers.filter(({ needs }) => hasGrid || !needs?.includes("neighbors"));
  const choices = { papers: possible, all: possible, none: [], ...BY_NAME };
  return [...new Set(names.flatMap((name) => choose<Measure | Measure[]>("measure", name, choices)))];
}
