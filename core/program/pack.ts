import { InputError } from "../input-error.ts";
import { copyOf, type Population } from "../population/population.ts";
import { type Constant, constantFault, NOT_A_NUMBER } from "./constants.ts";
import { Forest, type Node } from "./forest.ts";
import { HARD_LIMITS, withinLimits } from "./limits.ts";
import type { PrimitiveSet } from "./primitives.ts";
import { Program } from "./program.ts";
import { expansionFault } from "./trees/calls.ts";

/**
 * Programs as one buffer that any forest of the same primitives can read: whether nodes have tags, the number of roots,
 * their nodes' numbers, then each distinct node once, after its children. A node is its symbol, its tag if any, then its
 * children's numbers or its constant. A tag or a number is the two halves of a double. Any other constant is the length
 * of its JSON, `NOT_A_NUMBER`, and that JSON in UTF-16. The words do not depend on how the forest numbered its nodes.
 */
export type PackedPrograms = Int32Array;

/** Individuals on their way to another actor, or into a checkpoint. */
export interface PackedIndividuals {
  readonly programs: PackedPrograms;
  readonly fitness: Float64Array;
  readonly columns?: Population["columns"];
}

const HEADER_WORDS = 2;

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

function writeDouble(words: Int32Array, at: number, value: number): number {
  double[0] = value;
  words.set(halves, at);
  return at + 2;
}

function readDouble(words: Int32Array, at: number): number {
  halves[0] = words[at];
  halves[1] = words[at + 1];
  return at + 2 <= words.length && Number.isFinite(double[0]) ? double[0] : damaged("a number is broken");
}

const wordsOfText = (length: number): number => 2 + Math.ceil(length / 2);

function wordsOfConstant(value: Constant): number {
  return typeof value === "number" ? 2 : wordsOfText(JSON.stringify(value).length);
}

function writeConstant(words: Int32Array, at: number, value: Constant): number {
  if (typeof value === "number") return writeDouble(words, at, value);
  const text = JSON.stringify(value);
  words.set([text.length, NOT_A_NUMBER], at);
  for (let unit = 0; unit < text.length; unit++)
    words[at + 2 + (unit >> 1)] |= text.charCodeAt(unit) << (16 * (unit & 1));
  return at + wordsOfText(text.length);
}

function readJson(words: Int32Array, at: number): Constant {
  const length = words[at];
  if (length > 0 && at + wordsOfText(length) <= words.length) {
    let text = "";
    for (let unit = 0; unit < length; unit++)
      text += String.fromCharCode(words[at + 2 + (unit >> 1)] >>> (16 * (unit & 1)));
    try {
      const value = JSON.parse(text);
      if (!constantFault(value)) return value;
    } catch {}
  }
  return damaged("a constant is broken");
}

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
    let length = HEADER_WORDS + roots.length;
    for (let index = 0; index < roots.length; index++) length += this.visit(roots[index]);

    const words = new Int32Array(forest.tagged ? length + 2 * this.count : length);
    let next = 0;
    words[next++] = Number(forest.tagged);
    words[next++] = roots.length;
    for (let index = 0; index < roots.length; index++) words[next++] = numbers[roots[index]] - 1;
    for (let index = 0; index < this.count; index++) {
      const node = packed[index];
      words[next++] = forest.symbol(node);
      if (forest.tagged) next = writeDouble(words, next, forest.tag(node));
      for (let slot = 0; slot < forest.arity(node); slot++) words[next++] = numbers[forest.child(node, slot)] - 1;
      if (forest.isConstant(node)) next = writeConstant(words, next, forest.constant(node));
    }
    for (let index = 0; index < this.count; index++) numbers[packed[index]] = 0;
    return words;
  }

  /** Numbers the subtree's nodes that have no number yet, and gives the words that they will take. */
  private visit(node: Node): number {
    if (this.numbers[node] > 0) return 0;
    const { forest } = this;
    const arity = forest.arity(node);
    let length = 1 + (forest.isConstant(node) ? wordsOfConstant(forest.constant(node)) : arity);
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
  const { all, tuple, maxArity } = forest.primitives;
  const [tagged, rootCount] = words;
  if (!(rootCount >= 0 && HEADER_WORDS + rootCount <= words.length)) damaged("their count is wrong");
  const nodes = new Int32Array(words.length);
  const children = new Int32Array(maxArity);
  let count = 0;
  const earlier = (number: number): Node =>
    number >= 0 && number < count ? nodes[number] : damaged("a node is missing");

  for (let next = HEADER_WORDS + rootCount; next < words.length; count++) {
    const symbol = words[next++];
    const { arity, draw, json } = all[symbol] ?? damaged("a primitive is unknown");
    const tag = tagged ? readDouble(words, next) : 0;
    if (tagged) next += 2;
    if (draw) {
      const isText = json && words[next + 1] === NOT_A_NUMBER;
      nodes[count] = forest.addConstant(isText ? readJson(words, next) : readDouble(words, next), tag, symbol);
      next += isText ? wordsOfText(words[next]) : 2;
    } else {
      for (let slot = 0; slot < arity; slot++) children[slot] = earlier(words[next++]);
      nodes[count] = forest.add(symbol, children, tag);
      if (
        !withinLimits(forest, nodes[count], HARD_LIMITS) ||
        (symbol === tuple && expansionFault(forest, nodes[count]))
      )
        damaged("one is past the limits of size or depth");
    }
  }
  return words.subarray(HEADER_WORDS, HEADER_WORDS + rootCount).map(earlier);
}

function damaged(cause: string): never {
  throw new InputError(`packed programs are damaged: ${cause}`);
}

export function packIndividuals(population: Population): PackedIndividuals {
  const { forest, roots, fitness, columns } = copyOf(population);
  return { programs: pack(forest, roots), fitness, columns };
}

export function unpackIndividuals(forest: Forest, { programs, fitness, columns }: PackedIndividuals): Population {
  const roots = unpack(forest, programs);
  if (roots.length !== fitness.length) damaged("some have no fitness");
  if (columns?.some(({ width, values }) => values.length !== width * roots.length)) damaged("a column is incomplete");
  return { forest, roots, fitness, columns };
}

export function unpackPrograms(primitives: PrimitiveSet, words: PackedPrograms): Program[] {
  const forest = new Forest(primitives);
  return Program.detach(forest, unpack(forest, words));
}
