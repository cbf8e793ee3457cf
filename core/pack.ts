import { Forest, type Node } from "./forest.ts";
import { InputError } from "./input-error.ts";
import { HARD_LIMITS, withinLimits } from "./limits.ts";
import type { Population } from "./population.ts";
import type { PrimitiveSet } from "./primitives.ts";
import { Program } from "./program.ts";

/**
 * Programs as one buffer that any forest of the same primitives can read: the number of roots, their nodes' numbers,
 * then each distinct node once, after its children. A node is its symbol, then its children's numbers or the two
 * halves of its constant. Equal programs pack to equal words, however their forest numbered them.
 */
export type PackedPrograms = Int32Array;

/** Individuals on their way to another actor, or into a checkpoint. */
export interface Parcel {
  readonly programs: PackedPrograms;
  readonly fitness: Float64Array;
}

const constantValue = new Float64Array(1);
const constantWords = new Int32Array(constantValue.buffer);

/** Scratch space that lets packing cost what it packs, not what the forest holds. */
class Packer {
  private readonly forest: Forest;
  /** One more than each packed node's number. All zero between calls. */
  private numbers = new Int32Array(0);
  private packed = new Int32Array(0);
  private count = 0;

  constructor(forest: Forest) {
    this.forest = forest;
  }

  pack(roots: ArrayLike<Node>): PackedPrograms {
    const { forest } = this;
    if (this.numbers.length < forest.count) {
      this.numbers = new Int32Array(forest.capacity);
      this.packed = new Int32Array(forest.capacity);
    }
    const { numbers, packed } = this;
    this.count = 0;
    let length = 1 + roots.length;
    for (let index = 0; index < roots.length; index++) length += this.visit(roots[index]);

    const words = new Int32Array(length);
    let next = 0;
    words[next++] = roots.length;
    for (let index = 0; index < roots.length; index++) words[next++] = numbers[roots[index]] - 1;
    for (let index = 0; index < this.count; index++) {
      const node = packed[index];
      words[next++] = forest.symbol(node);
      for (let slot = 0; slot < forest.arity(node); slot++) words[next++] = numbers[forest.child(node, slot)] - 1;
      if (forest.symbol(node) !== forest.primitives.constant) continue;
      constantValue[0] = forest.value(node);
      words[next++] = constantWords[0];
      words[next++] = constantWords[1];
    }
    for (let index = 0; index < this.count; index++) numbers[packed[index]] = 0;
    return words;
  }

  /** Numbers the subtree's nodes that have no number yet, and gives the words that they will take. */
  private visit(node: Node): number {
    if (this.numbers[node] > 0) return 0;
    const { forest } = this;
    const arity = forest.arity(node);
    let length = forest.symbol(node) === forest.primitives.constant ? 3 : 1 + arity;
    for (let slot = 0; slot < arity; slot++) length += this.visit(forest.child(node, slot));
    this.packed[this.count++] = node;
    this.numbers[node] = this.count;
    return length;
  }
}

export function pack(forest: Forest, roots: ArrayLike<Node>): PackedPrograms {
  return forest.cached("packer", () => new Packer(forest)).pack(roots);
}

/** Adds packed programs to a forest and gives their roots. The words may come from anywhere, so each is checked. */
export function unpack(forest: Forest, words: PackedPrograms): Int32Array {
  const { all, constant, maxArity } = forest.primitives;
  const rootCount = words[0];
  if (!(rootCount >= 0 && rootCount < words.length)) damaged("their count is wrong");
  const nodes = new Int32Array(words.length);
  const children = new Int32Array(maxArity);
  let count = 0;
  const earlier = (number: number): Node =>
    number >= 0 && number < count ? nodes[number] : damaged("a node is missing");

  for (let next = 1 + rootCount; next < words.length; count++) {
    const symbol = words[next++];
    const { arity } = all[symbol] ?? damaged("a primitive is unknown");
    if (symbol === constant) {
      constantWords[0] = words[next++];
      constantWords[1] = words[next++];
      if (next > words.length || !Number.isFinite(constantValue[0])) damaged("a constant is broken");
      nodes[count] = forest.addConstant(constantValue[0]);
    } else {
      for (let slot = 0; slot < arity; slot++) children[slot] = earlier(words[next++]);
      nodes[count] = forest.add(symbol, children);
      if (!withinLimits(forest, nodes[count], HARD_LIMITS)) damaged("one is past the limits of size or depth");
    }
  }
  return words.subarray(1, 1 + rootCount).map(earlier);
}

function damaged(cause: string): never {
  throw new InputError(`packed programs are damaged: ${cause}`);
}

export function packParcel({ forest, roots, fitness }: Population): Parcel {
  return { programs: pack(forest, roots), fitness: fitness.slice() };
}

export function unpackParcel(forest: Forest, { programs, fitness }: Parcel): Population {
  const roots = unpack(forest, programs);
  if (roots.length !== fitness.length) damaged("some have no fitness");
  return { forest, roots, fitness };
}

export function unpackPrograms(primitives: PrimitiveSet, words: PackedPrograms): Program[] {
  const forest = new Forest(primitives);
  return Program.detach(forest, unpack(forest, words));
}
