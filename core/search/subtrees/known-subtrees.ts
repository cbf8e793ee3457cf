import type { Node } from "../../program/forest.ts";
import type { Type } from "../../program/type-system.ts";
import { typeOf } from "../../program/typing.ts";
import type { Random } from "../../random.ts";
import type { Behavior } from "./behavior.ts";
import type { Library } from "./library.ts";
import type { Sample } from "./sample.ts";
import { type Entry, nodeOf, SubtreeTable } from "./subtree-table.ts";

const NO_CHILDREN: readonly Entry[] = [];

/** The smallest subtree that one generation knows for each behaviour: the library's, or one of the population's. */
export class KnownSubtrees {
  readonly sample: Sample;
  readonly library: Library;
  /** By type, those of the population that the library has nothing as small for. */
  readonly evolved: SubtreeTable[];
  private readonly byKey = new Map<number, Entry>();
  private readonly simplified = new Map<Node, Node>();

  private readonly constants?: readonly number[];

  /** @param constants By type, the symbol of its real constant or -1. */
  constructor(sample: Sample, library: Library, roots: Int32Array, constants?: readonly number[]) {
    this.constants = constants;
    this.sample = sample;
    this.library = library;
    const seen = new Set<Node>();
    for (const root of roots) this.collect(root, seen);
    this.evolved = library.tables.map(() => new SubtreeTable(sample.size, { most: this.byKey.size }));
    for (const entry of this.byKey.values()) this.evolved[typeOf(sample.forest, entry.node)].entries.push(entry);
  }

  smallest({ key }: Behavior): Entry | undefined {
    return this.byKey.get(key) ?? this.library.byKey.get(key);
  }

  /** The program with each subtree replaced by its smallest known equal. */
  simplify(node: Node): Node {
    const { forest } = this.sample;
    if (forest.arity(node) === 0) return node;
    let simplest = this.simplified.get(node);
    if (simplest !== undefined) return simplest;
    const behavior = this.sample.of(node);
    const equal = behavior && this.smallest(behavior);
    simplest = (behavior && this.asConstant(node, behavior)) ?? node;
    if (equal && equal.size < forest.size(simplest)) simplest = nodeOf(forest, equal);
    for (let slot = 0; slot < forest.arity(simplest); slot++) {
      const child = forest.child(simplest, slot);
      const simpler = this.simplify(child);
      if (simpler !== child) simplest = forest.withChild(simplest, slot, simpler);
    }
    // A function that changes nothing, such as adding 0.
    for (let slot = 0; behavior && slot < forest.arity(simplest); slot++) {
      const child = forest.child(simplest, slot);
      if (typeOf(forest, child) === typeOf(forest, node) && this.sample.of(child)?.key === behavior.key)
        simplest = child;
    }
    this.simplified.set(node, simplest);
    return simplest;
  }

  /** An evolved subtree, or one of the library's, where the small ones are the likeliest. */
  draw(random: Random, type: Type): Entry | undefined {
    const evolved = this.evolved[type].entries;
    if (evolved.length > 0 && random.chance(0.5)) return random.pick(evolved);
    return this.small(random, type);
  }

  small(random: Random, type: Type): Entry | undefined {
    const { entries } = this.library.tables[type];
    return entries[random.int(Math.min(entries.length, 4 << random.int(8)))];
  }

  private asConstant(node: Node, { values }: Behavior): Node | undefined {
    const { forest } = this.sample;
    const symbol = this.constants?.[typeOf(forest, node)] ?? -1;
    if (symbol < 0 || !(values instanceof Float64Array) || !Number.isFinite(values[0])) return undefined;
    return values.every((value) => value === values[0]) ? forest.addConstant(values[0], 0, symbol) : undefined;
  }

  private collect(node: Node, seen: Set<Node>): void {
    if (seen.has(node)) return;
    seen.add(node);
    const { forest } = this.sample;
    for (let slot = 0; slot < forest.arity(node); slot++) this.collect(forest.child(node, slot), seen);
    const behavior = this.sample.of(node);
    const size = forest.size(node);
    if (!behavior || size >= (this.smallest(behavior)?.size ?? Number.POSITIVE_INFINITY)) return;
    this.byKey.set(behavior.key, { behavior, size, symbol: -1, children: NO_CHILDREN, constant: null, node });
  }
}
