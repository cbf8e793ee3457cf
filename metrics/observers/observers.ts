import { Observable, type OperatorFunction } from "rxjs";
import { type Forest, NO_NODE, type Node } from "../../core/program/forest.ts";
import { type PackedPrograms, unpack } from "../../core/program/pack.ts";
import type { Census } from "../measure.ts";
import type { MeasureSet, Summarized } from "./measure-set.ts";

/** The first round's outcome for one population: a deme, or the whole. */
export interface PackedBriefing {
  readonly best?: PackedPrograms;
  readonly shares: readonly Summarized[];
}

/** @param earlier Summaries of the same census for another population, which are reused where they can be. */
export function summarizeCensus(
  measureSet: MeasureSet,
  census: Census,
  { best, shares }: PackedBriefing,
  earlier?: readonly Summarized[],
): Summarized[] {
  return measureSet.summarize(census, best ? rootOf(census.forest, best) : NO_NODE, shares, earlier);
}

/** A best lasts for many generations, so it is unpacked again only when the forest has renumbered its nodes. */
function rootOf(forest: Forest, program: PackedPrograms): Node {
  const unpacked = forest.cached("bests", () => new WeakMap<PackedPrograms, { root: Node; compactions: number }>());
  const known = unpacked.get(program);
  if (known?.compactions === forest.compactions) return known.root;
  const [root] = unpack(forest, program);
  unpacked.set(program, { root, compactions: forest.compactions });
  return root;
}

/** Collects one item from each of several senders for each generation, in whatever order they come. */
export class Gathering<Item> {
  private readonly senders: number;
  private readonly open = new Map<number, Map<number, Item>>();

  constructor(senders: number) {
    this.senders = senders;
  }

  /** Gives the generation's items, by sender, if this completes them. */
  add(generation: number, sender: number, item: Item): Item[] | undefined {
    if (sender >= this.senders) return undefined;
    if (this.senders === 1) return [item];
    const items = this.open.get(generation) ?? new Map<number, Item>();
    this.open.set(generation, items.set(sender, item));
    if (items.size < this.senders) return undefined;
    this.open.delete(generation);
    return Array.from({ length: this.senders }, (_, sender) => items.get(sender) as Item);
  }

  /** Drops what repeats have left behind. */
  forgetBefore(generation: number): void {
    for (const kept of this.open.keys()) if (kept < generation) this.open.delete(kept);
  }
}

/**
 * Gives each generation's items, by sender, once all are in. Generations come out in order from `first`,
 * however they went in, and a repeat is ignored.
 */
export function gatherGenerations<Item extends { readonly generation: number; readonly sender?: number }>(
  senders: number,
  first: number,
): OperatorFunction<Item, Item[]> {
  return (source) =>
    new Observable((subscriber) => {
      const gathering = new Gathering<Item>(senders);
      const complete = new Map<number, Item[]>();
      let next = first;
      return source.subscribe({
        next(item) {
          if (item.generation < next || complete.has(item.generation)) return;
          const all = gathering.add(item.generation, item.sender ?? 0, item);
          if (all) complete.set(item.generation, all);
          for (let items = complete.get(next); items; items = complete.get(next)) {
            complete.delete(next++);
            subscriber.next(items);
          }
        },
        error: (error) => subscriber.error(error),
        complete: () => subscriber.complete(),
      });
    });
}
