import type { Forest, Node } from "../../core/forest.ts";
import { countDifferences, FALSE, not, startOf, type Table, TRUE, tableAt, writeAnd, writeIf } from "./bit-kernels.ts";
import type { Cases } from "./cases.ts";

export const GATES = {
  and: { code: 0, arity: 2 },
  or: { code: 1, arity: 2 },
  nand: { code: 2, arity: 2 },
  nor: { code: 3, arity: 2 },
  not: { code: 4, arity: 1 },
  if: { code: 5, arity: 3 },
} as const;

export type Gate = keyof typeof GATES;

const OR = GATES.or.code;
const NAND = GATES.nand.code;
const NOR = GATES.nor.code;
const NOT = GATES.not.code;

// What is known of a node that has no table.
const UNSEEN = -1;
const SEEN = -2;

/** The budget follows the forest's own size, so that many small demes take no more than one large one. */
const WORDS_PER_FOREST_NODE = 32;
const MOST_WORDS = 2 ** 26;

/**
 * The truth tables of one forest's nodes over one tile of cases. Most new nodes die with their program, so a table
 * is kept only when its node is met again, and only while the budget lasts. The others pass through a stack.
 */
export class TruthTables {
  private readonly forest: Forest;
  private readonly cases: Cases;
  private readonly gateCodes: Uint8Array;
  private readonly tileWords: number;
  /** The table of zeros, the varying inputs, the kept tables and the stack, in that order. */
  private words = new Int32Array(0);
  private keptEnd = 0;
  private stackStart = 0;
  private tableByNode = new Int32Array(0);
  private tile = 0;

  /** The forest's primitives are the gates and then the inputs. */
  constructor(forest: Forest, gates: readonly Gate[], cases: Cases) {
    this.forest = forest;
    this.cases = cases;
    this.gateCodes = Uint8Array.from(gates, (gate) => GATES[gate].code);
    this.tileWords = cases.tileWords;
    // Rebuilding the few tables that are still in use costs less than moving all that survive.
    forest.listen({ grown: () => {}, compacted: () => this.forget() });
  }

  /** Gets ready for programs up to a depth. Call it again after the forest has grown. */
  prepare(tile: number, depth: number): void {
    const { tileWords, forest, cases } = this;
    const stackWords = 2 * depth * tileWords;
    if (this.tableByNode.length < forest.capacity || this.words.length - this.stackStart < stackWords) {
      const budget = Math.min(forest.capacity * Math.min(tileWords, WORDS_PER_FOREST_NODE), MOST_WORDS);
      this.stackStart = tileWords + cases.varyingInputs.length + budget;
      this.words = new Int32Array(this.stackStart + 2 * stackWords);
      this.words.set(cases.varyingInputs, tileWords);
      this.tableByNode = new Int32Array(forest.capacity);
      this.forget();
    } else if (tile !== this.tile) {
      this.forget();
    }
    this.tile = tile;
  }

  /** How many of the tile's bits the program gets wrong. */
  errors(root: Node): number {
    const table = this.tableOf(root, this.stackStart);
    return countDifferences(this.words, this.tileWords, table, this.cases.answers, this.tile * this.tileWords);
  }

  private forget(): void {
    const { count } = this.forest;
    this.tableByNode.fill(SEEN, 0, count).fill(UNSEEN, count);
    this.keptEnd = this.tileWords + this.cases.varyingInputs.length;
  }

  /** The stack is free from `top` on, and a table that is not kept is left there. */
  private tableOf(node: Node, top: number): Table {
    const known = this.tableByNode[node];
    return known >= 0 ? known : this.build(node, top, known === SEEN);
  }

  private build(node: Node, top: number, keep: boolean): Table {
    const symbol = this.forest.symbol(node);
    const input = symbol - this.gateCodes.length;
    const table = input >= 0 ? this.input(input) : this.gate(this.gateCodes[symbol], node, top, keep);
    this.tableByNode[node] = startOf(table) < this.stackStart ? table : SEEN;
    return table;
  }

  private input(input: number): Table {
    const { cases } = this;
    if (input < cases.fixedCount) return cases.isOn(input, this.tile) ? TRUE : FALSE;
    return tableAt((1 + input - cases.fixedCount) * this.tileWords);
  }

  private gate(code: number, node: Node, top: number, keep: boolean): Table {
    const { forest, tileWords } = this;
    const first = this.tableOf(forest.child(node, 0), top);
    if (code === NOT) return not(first);
    if (code < NOT) {
      // By De Morgan's laws, each of these four gates is an `and` with some of its ends negated.
      const flipInputs = code === OR || code === NOR ? 1 : 0;
      const flipOutput = code === OR || code === NAND ? 1 : 0;
      const left = first ^ flipInputs;
      if (left === FALSE) return FALSE ^ flipOutput;
      const right = this.tableOf(forest.child(node, 1), left === TRUE ? top : top + tileWords) ^ flipInputs;
      if (left === TRUE || right === FALSE || left === right) return right ^ flipOutput;
      if (right === TRUE) return left ^ flipOutput;
      const start = this.place(top, keep);
      writeAnd(this.words, tileWords, start, left, right);
      return tableAt(start) ^ flipOutput;
    }
    if (first === TRUE || first === FALSE) return this.tableOf(forest.child(node, first === TRUE ? 1 : 2), top);
    const yes = this.tableOf(forest.child(node, 1), top + tileWords);
    const no = this.tableOf(forest.child(node, 2), top + 2 * tileWords);
    if (yes === no) return yes;
    const start = this.place(top, keep);
    writeIf(this.words, tileWords, start, first, yes, no);
    return tableAt(start);
  }

  private place(top: number, keep: boolean): number {
    const start = this.keptEnd;
    if (!keep || start === this.stackStart) return top;
    this.keptEnd += this.tileWords;
    return start;
  }
}
