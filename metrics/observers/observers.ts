import { map, Observable, type OperatorFunction } from "rxjs";
import { NO_NODE } from "../../core/program/forest.ts";
import { type PackedPrograms, unpack } from "../../core/program/pack.ts";
import type { Census } from "../measure.ts";
import type { MeasureSet, Summarized } from "./measure-set.ts";

/** The first round's outcome for one population, as it travels back to the actors. */
export interface PackedBriefing {
  readonly best?: PackedPrograms;
  readonly shares: readonly Summarized[];
}

/** One generation of one actor, once the first round is over. `whole` is absent when its deme is all there is. */
export interface BriefedCensus {
  readonly census: Census;
  readonly deme: PackedBriefing;
  readonly whole?: PackedBriefing;
}

export interface Summaries {
  readonly generation: number;
  readonly deme: readonly Summarized[];
  readonly whole?: readonly Summarized[];
}

/** The observer beside an actor: turns its generations into summaries, for its deme's figures and for the whole's. */
export function summarizeGenerations(measureSet: MeasureSet): OperatorFunction<BriefedCensus, Summaries> {
  return map(({ census, deme, whole }) => {
    const summarize = ({ best, shares }: PackedBriefing, earlier?: Summarized[]): Summarized[] =>
      measureSet.summarize(census, best ? unpack(census.forest, best)[0] : NO_NODE, shares, earlier);
    const forDeme = summarize(deme);
    return { generation: census.generation, deme: forDeme, whole: whole && summarize(whole, forDeme) };
  });
}

interface Contribution {
  readonly actor: number;
  readonly generation: number;
}

/**
 * Gives each generation's contributions, by actor, once all are in. Generations come out in order from `first`,
 * however they went in, and a repeat is ignored.
 */
export function gatherGenerations<Item extends Contribution>(
  actors: number,
  first: number,
): OperatorFunction<Item, Item[]> {
  return (contributions) =>
    new Observable((subscriber) => {
      const open = new Map<number, Map<number, Item>>();
      let next = first;
      return contributions.subscribe({
        next(item) {
          if (item.generation < next || item.actor >= actors) return;
          open.set(item.generation, (open.get(item.generation) ?? new Map()).set(item.actor, item));
          for (let items = open.get(next); items?.size === actors; items = open.get(next)) {
            open.delete(next++);
            subscriber.next([...items.values()].sort((a, b) => a.actor - b.actor));
          }
        },
        error: (error) => subscriber.error(error),
        complete: () => subscriber.complete(),
      });
    });
}
