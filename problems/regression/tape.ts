import type { Forest, Node } from "../../core/program/forest.ts";
import { codeOf } from "./kernel/kernel.ts";
import {
  CODE,
  FEEDS_NEXT,
  INSTRUCTION_WORDS,
  LEFT,
  LEFT_UNIFORM,
  OUT,
  RIGHT,
  RIGHT_UNIFORM,
  UNIFORM,
} from "./kernel/layout.ts";

export const TARGET_SLOT = 0;

const INPUT = codeOf("input");
const CONSTANT = codeOf("constant");
const NO_SLOT = -1;
/** In place of a node, these mark a sink and a value that no node stands for. */
const SINK = -1;
const INTERMEDIATE = -2;
/** In place of a node, and of a symbol: the column by which the rows are weighted. */
export const SCALES = -3;

/** The place of the target, which is only ever a sink's operand. */
const TARGET = -1;

/**
 * Kernel instructions that compute each distinct node of some programs once, and pass each program's outputs to a
 * sink. While it is recorded, an operand is the place of the instruction that makes it; `assignSlots` ends that.
 */
export class Tape {
  words = new Int32Array(1024 * INSTRUCTION_WORDS);
  length = 0;
  /** The places of its sinks, each of which gives one result. */
  readonly sinks: number[] = [];
  slots = 0;
  /** Those of all its instructions together. */
  flags = 0;
  /** The inputs that the programs read, as pairs of symbol and slot. */
  readonly inputs: number[] = [];
  /** The node of each instruction. */
  private nodes = new Int32Array(1024);
  /** The instruction of each node. An entry counts only if `nodes` agrees, so it is never cleared. */
  private places = new Int32Array(0);
  private freeSlots = new Int32Array(1024);

  clear(forest: Forest): void {
    if (this.places.length < forest.count) this.places = new Int32Array(forest.capacity);
    this.length = 0;
    this.sinks.length = 0;
    this.flags = 0;
  }

  /**
   * The place of a node's value, which something must go on to use.
   * @param codes The instruction of each symbol.
   */
  placeOf(forest: Forest, node: Node, codes: Int32Array): number {
    const known = this.places[node];
    if (known < this.length && this.nodes[known] === node) return known;
    let code = codes[forest.symbol(node)];
    // For a constant, these are the two halves of its value.
    let left = forest.child(node, 0);
    let right = forest.child(node, 1);
    const arity = forest.arity(node);
    if (arity > 0) {
      // The larger operand is likelier to be new. Made last, it comes just before its use, and may be fused with it.
      if (arity === 2 && forest.size(right) < forest.size(left)) {
        right = this.placeOf(forest, right, codes);
        left = this.placeOf(forest, left, codes);
      } else {
        left = this.placeOf(forest, left, codes);
        right = arity === 1 ? left : this.placeOf(forest, right, codes);
      }
      code |= this.flagsOf(left, right);
    } else if (code === CONSTANT) {
      code |= UNIFORM;
    }
    this.places[node] = this.length;
    return this.append(node, code, left, right);
  }

  /** The place of the rows' scales, which something must go on to use. */
  scales(): number {
    return this.append(SCALES, INPUT, 0, 0);
  }

  /** The place of an operator's result, which something must go on to use. */
  apply(operator: number, left: number, right = left): number {
    return this.append(INTERMEDIATE, operator | this.flagsOf(left, right), left, right);
  }

  /** Adds one to the tape's results. `right` must not be uniform. */
  drain(sink: number, left: number, right = TARGET): void {
    const place = this.append(SINK, sink | (this.isUniform(left) ? LEFT_UNIFORM : 0), left, right);
    this.words[place * INSTRUCTION_WORDS + OUT] = this.sinks.push(place) - 1;
  }

  /** Whether the value is the same in every row. */
  isUniform(place: number): boolean {
    return (this.words[place * INSTRUCTION_WORDS + CODE] & UNIFORM) === UNIFORM;
  }

  /**
   * Going backward, a value takes a slot at its last use and gives it up where it is made.
   * The slot freed last is taken first, as it is the likeliest to be in the cache.
   */
  assignSlots(forest: Forest): void {
    const { words, nodes, freeSlots, inputs } = this;
    let slots = TARGET_SLOT + 1;
    let free = 0;
    const slotOf = (place: number): number => {
      const out = place * INSTRUCTION_WORDS + OUT;
      if (words[out] === NO_SLOT) words[out] = free > 0 ? freeSlots[--free] : slots++;
      return words[out];
    };
    inputs.length = 0;
    let isReadLater = true;
    for (let place = this.length - 1; place >= 0; place--) {
      const at = place * INSTRUCTION_WORDS;
      const code = words[at + CODE];
      if (!isReadLater) words[at + CODE] |= FEEDS_NEXT;
      isReadLater = place === 0 || words[at - INSTRUCTION_WORDS + OUT] !== NO_SLOT;
      if (nodes[place] === SINK) {
        words[at + LEFT] = slotOf(words[at + LEFT]);
        words[at + RIGHT] = words[at + RIGHT] === TARGET ? TARGET_SLOT : slotOf(words[at + RIGHT]);
      } else if (code === INPUT) {
        // Inputs are filled in before the tape runs, so no earlier instruction may have the slot.
        inputs.push(nodes[place] === SCALES ? SCALES : forest.symbol(nodes[place]), words[at + OUT]);
      } else if (code === (CONSTANT | UNIFORM)) {
        freeSlots[free++] = words[at + OUT];
      } else {
        // A result may overwrite an operand, but not a uniform one, which is read again for every block.
        if (code & LEFT_UNIFORM) slotOf(words[at + LEFT]);
        if (code & RIGHT_UNIFORM) slotOf(words[at + RIGHT]);
        freeSlots[free++] = words[at + OUT];
        words[at + LEFT] = slotOf(words[at + LEFT]);
        words[at + RIGHT] = slotOf(words[at + RIGHT]);
      }
    }
    this.slots = slots;
  }

  private flagsOf(left: number, right: number): number {
    return (this.isUniform(left) ? LEFT_UNIFORM : 0) | (this.isUniform(right) ? RIGHT_UNIFORM : 0);
  }

  private append(node: Node, code: number, left: number, right: number): number {
    if (this.length === this.nodes.length) this.grow();
    const { words } = this;
    const at = this.length * INSTRUCTION_WORDS;
    words[at + CODE] = code;
    this.flags |= code;
    words[at + OUT] = NO_SLOT;
    words[at + LEFT] = left;
    words[at + RIGHT] = right;
    this.nodes[this.length] = node;
    return this.length++;
  }

  private grow(): void {
    this.words = doubled(this.words);
    this.nodes = doubled(this.nodes);
    this.freeSlots = doubled(this.freeSlots);
  }
}

function doubled(array: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * array.length);
  larger.set(array);
  return larger;
}
