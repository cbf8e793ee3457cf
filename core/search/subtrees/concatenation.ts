import type { Node } from "../../program/forest.ts";
import type { Random } from "../../random.ts";
import type { KnownSubtrees } from "./known-subtrees.ts";
import type { Library } from "./library.ts";
import type { Sample } from "./sample.ts";
import { type Entry, nodeOf } from "./subtree-table.ts";
import type { Targets } from "./targets.ts";

const MOST_PIECES = 8;

const isText = (values: unknown): values is string[] =>
  Array.isArray(values) && values.every((value) => typeof value === "string");

const begins = (text: string, start: unknown): boolean => typeof start === "string" && text.startsWith(start);

/** The symbol that behaves as the joining of two texts, whatever it is called, if programs are to give text. */
export function findConcatenation(sample: Sample, library: Library, targets: Targets): number | undefined {
  const { types } = sample.forest.primitives;
  const texts = library.tables[types.root].entries.slice(0, 20).map(({ behavior }) => behavior.values);
  const [a, b] = texts.filter(isText).filter((values) => values.some((text) => text !== ""));
  if (!b || !isText(targets.values)) return undefined;
  return types.within(Number.POSITIVE_INFINITY).functions[types.root].find((symbol) => {
    if (String(types.parameters[symbol]) !== String([types.root, types.root])) return false;
    const results = sample.apply(symbol, [a, b]);
    return isText(results) && 2 * results.filter((text, at) => text === a[at] + b[at]).length > results.length;
  });
}

/**
 * Spells out one case's target from known subtrees, left to right. It prefers those that are right on
 * many of the other cases too, spell much and are small.
 */
export function spellTargets(random: Random, known: KnownSubtrees, symbol: number, targets: Targets): Node | undefined {
  const { forest } = known.sample;
  const { root } = forest.primitives.types;
  const entries = [...known.library.tables[root].entries, ...known.evolved[root].entries];
  const lead = random.int(known.sample.size);
  /** What is left to spell of each case that is right so far. */
  let rests = new Map((targets.values as string[]).entries());
  const pieces: Node[] = [];
  while (rests.get(lead) && pieces.length < MOST_PIECES) {
    let best: { entry: Entry; score: number } | undefined;
    for (const entry of entries) {
      const texts = entry.behavior.values as string[];
      if (!texts[lead] || !begins(rests.get(lead) ?? "", texts[lead])) continue;
      let [cases, characters] = [0, 0];
      for (const [at, rest] of rests) {
        if (!begins(rest, texts[at])) continue;
        cases++;
        characters += texts[at].length;
      }
      const score = (cases * cases * characters) / Math.sqrt(entry.size);
      if (score > (best?.score ?? 0) && (!best || random.chance(0.8))) best = { entry, score };
    }
    if (!best) return undefined;
    const texts = best.entry.behavior.values as string[];
    const going = [...rests].filter(([at, rest]) => begins(rest, texts[at]));
    rests = new Map(going.map(([at, rest]) => [at, rest.slice(texts[at].length)]));
    pieces.push(nodeOf(forest, best.entry));
  }
  return pieces.length > 0 ? pieces.reduce((left, right) => forest.add(symbol, [left, right])) : undefined;
}
