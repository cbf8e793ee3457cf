import { type Forest, NO_NODE, type Node } from "../../program/forest.ts";
import { costOf, type Weights } from "../../program/overlay.ts";

/** One place in a tree, such as the root's second child. Its entries are the distinct subtrees that stand there. */
interface Position {
  /** The entry for programs that have nothing here. The others follow, in the order of the programs. */
  readonly empty: number;
  /** Where the entries' children start in `links`: one for each position below. */
  readonly firstLink: number;
  readonly below: Position[];
  /** The last entry that the programs so far have. */
  reached: number;
  /** The entry that the distances here are to. */
  opposite: number;
}

/**
 * The distances between all pairs of many programs, bit for bit as `Overlay` gives them. One program is laid over all
 * the earlier ones at once: at each of its positions, one flat loop passes over the distinct subtrees that stand there.
 */
export class PositionTable {
  private readonly root: Position;
  private readonly labels: Float64Array;
  private readonly links: Int32Array;
  /** By entry, its distance to the opposite one; and then by entry again, its distance to the empty tree. */
  private readonly distances: Float64Array;
  /** Of a difference in codes, or 0 if labels are only equal or not. */
  private readonly power: number;
  private readonly falloff: number;
  /** For edit distance 1. */
  private readonly sizes?: Int32Array;

  /** @param weights Without them, it gives edit distance 1. */
  constructor(forest: Forest, programs: readonly Node[], weights?: Weights) {
    const { codes, power = 1, falloff = 1 } = weights?.weighing ?? {};
    const { root, nodes, links } = positionsOf(forest, programs);
    const labelOf = codes ? (node: Node) => codes[forest.symbol(node)] : labeller(forest);
    this.root = root;
    this.links = new Int32Array(links);
    this.labels = new Float64Array(nodes.length);
    this.distances = new Float64Array(2 * nodes.length);
    this.power = codes ? power : 0;
    this.falloff = falloff;
    this.sizes = weights ? undefined : Int32Array.from(programs, (program) => forest.size(program));
    for (let entry = 0; entry < nodes.length; entry++) {
      if (nodes[entry] === NO_NODE) continue;
      this.labels[entry] = labelOf(nodes[entry]);
      if (weights) this.distances[nodes.length + entry] = weights.of(nodes[entry]);
    }
  }

  /** A program's distances to those before it, until the next call. The programs must be asked for in their order. */
  row(program: number): Float64Array {
    this.overlay(this.root, program + 1);
    const { sizes } = this;
    const row = this.distances.subarray(1, program + 1);
    if (sizes) for (let other = 0; other < program; other++) row[other] /= Math.min(sizes[other], sizes[program]);
    return row;
  }

  private overlay(position: Position, opposite: number): void {
    if (position.opposite === opposite) return;
    position.opposite = opposite;
    position.reached = Math.max(position.reached, opposite);
    const { labels, links, distances, power, falloff } = this;
    const { empty, firstLink, below, reached } = position;
    const arity = below.length;
    let paired = 0;
    for (let link = firstLink + (opposite - empty - 1) * arity; paired < arity; paired++, link++) {
      if (links[link] === below[paired].empty) break;
      this.overlay(below[paired], links[link]);
    }
    const alone = labels.length;
    const label = labels[opposite];
    distances[empty] = distances[alone + opposite];
    for (let entry = empty + 1, link = firstLink; entry <= reached; entry++) {
      let sum = 0;
      for (let slot = 0; slot < paired; slot++) sum += distances[links[link++]];
      for (let slot = paired; slot < arity; slot++) sum += distances[alone + links[link++]];
      distances[entry] = costOf(labels[entry] - label, power) + sum / falloff;
    }
  }
}

/** The programs' positions, and by entry its node and its children's entries. The programs must be distinct. */
function positionsOf(forest: Forest, programs: readonly Node[]): { root: Position; nodes: Node[]; links: number[] } {
  const nodes = [NO_NODE, ...programs];
  const links: number[] = [];
  const entryOf = new Map<Node, number>();

  /** The position whose entries were the last to be added. */
  function position(empty: number): Position {
    const end = nodes.length;
    const firstLink = links.length;
    let arity = 0;
    for (let entry = empty + 1; entry < end; entry++) arity = Math.max(arity, forest.arity(nodes[entry]));
    for (let link = (end - empty - 1) * arity; link > 0; link--) links.push(0);
    const below: Position[] = [];
    for (let slot = 0; slot < arity; slot++) {
      const missing = nodes.push(NO_NODE) - 1;
      for (let entry = empty + 1, link = firstLink + slot; entry < end; entry++, link += arity) {
        links[link] = slot < forest.arity(nodes[entry]) ? enter(forest.child(nodes[entry], slot), missing) : missing;
      }
      below.push(position(missing));
    }
    return { empty, firstLink, below, reached: empty, opposite: empty };
  }

  function enter(node: Node, empty: number): number {
    const known = entryOf.get(node) ?? 0;
    if (known > empty) return known;
    entryOf.set(node, nodes.length);
    return nodes.push(node) - 1;
  }

  return { root: position(0), nodes, links };
}

/** Numbers labels, of which each constant is one. */
function labeller(forest: Forest): (node: Node) => number {
  const constants = new Map<string, number>();
  return (node) => {
    if (!forest.isConstant(node)) return forest.symbol(node);
    const hash = `${forest.hashLow(node)} ${forest.hashHigh(node)}`;
    if (!constants.has(hash)) constants.set(hash, -1 - constants.size);
    return constants.get(hash) as number;
  };
}
