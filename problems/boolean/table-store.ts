import { kernelMemory, PAGE_BYTES } from "../assemble.ts";
import { type BitKernels, bitKernels, FALSE, not, type Table, TRUE } from "./bit-kernels.ts";
import { type Answer, inputWord } from "./cases.ts";

/** The cases of up to 14 inputs make one tile, of 2 KB a table. */
const TILE_BITS = 14;
const VECTOR_BITS = 7;
const BUDGET_BYTES = 32 * 2 ** 20;
const MOST_TABLES = 2 ** 19;
/** Two tables wait at each level of the deepest tree that a forest can hold. */
const STACK_TABLES = 2048;

/**
 * The memory for one problem's truth tables. All of its forests share it, so that one budget holds however many
 * they are. A table covers one *tile* of the cases, in which the last inputs vary and any before them are constant.
 */
export class TableStore {
  readonly tileCount: number;
  readonly tableBytes: number;
  /** Tables below this address are kept until the store is cleared. The rest are scratch. */
  readonly stack: number;
  /** Counts the times that the store was cleared. */
  era = 0;
  private tile = 0;
  private readonly inputCount: number;
  private readonly fixedCount: number;
  /** How often each case appears: fewer than 128 cases repeat to fill their vector. */
  private readonly copies: number;
  private readonly answers: number;
  private readonly firstKept: number;
  private nextKept: number;
  private readonly kernels: BitKernels;
  private readonly words: Int32Array;

  constructor(inputCount: number, answer: Answer) {
    const varyingCount = Math.min(inputCount, TILE_BITS);
    const tableBytes = (1 << Math.max(varyingCount, VECTOR_BITS)) >> 3;
    this.inputCount = inputCount;
    this.fixedCount = inputCount - varyingCount;
    this.tileCount = 1 << this.fixedCount;
    this.tableBytes = tableBytes;
    this.copies = 1 << Math.max(0, VECTOR_BITS - inputCount);
    // In order: zeros, the varying inputs, each tile's answers, the kept tables and the stack.
    this.answers = (1 + varyingCount) * tableBytes;
    this.firstKept = this.answers + this.tileCount * tableBytes;
    this.nextKept = this.firstKept;
    this.stack = this.firstKept + Math.min(BUDGET_BYTES, MOST_TABLES * tableBytes);
    const memory = kernelMemory(Math.ceil((this.stack + STACK_TABLES * tableBytes) / PAGE_BYTES));
    this.kernels = bitKernels(memory, tableBytes);
    this.words = new Int32Array(memory.buffer);
    this.writeCases(answer);
  }

  /** Gets ready for one program over a tile. Clears the store if it is full or holds another tile. */
  prepare(tile: number): void {
    if (tile === this.tile && this.nextKept < this.stack) return;
    this.tile = tile;
    this.nextKept = this.firstKept;
    this.era++;
  }

  input(input: number): Table {
    if (input >= this.fixedCount) return (1 + input - this.fixedCount) * this.tableBytes;
    return inputWord(this.inputCount, input, (this.tile * this.tableBytes) >> 2) === 0 ? FALSE : TRUE;
  }

  /** The table of `test ? yes : no`. A new one is written at `top` of the stack, unless it is to be kept and fits. */
  choose(test: Table, yes: Table, no: Table, top: number, keep: boolean): Table {
    const ifOn = yes === test ? TRUE : yes === not(test) ? FALSE : yes;
    const ifOff = no === test ? FALSE : no === not(test) ? TRUE : no;
    if (ifOn === ifOff) return ifOn;
    if (ifOn === TRUE && ifOff === FALSE) return test;
    if (ifOn === FALSE && ifOff === TRUE) return not(test);
    let address = top;
    if (keep && this.nextKept < this.stack) {
      address = this.nextKept;
      this.nextKept += this.tableBytes;
    }
    this.kernels.choose(address, test, ifOn, ifOff);
    return address;
  }

  wrongCases(table: Table): number {
    const { tableBytes } = this;
    return this.kernels.countDifferences(table, this.answers + this.tile * tableBytes) / this.copies;
  }

  /** Shows `visit` a table's words, numbered over all tiles, without those that only repeat. */
  read(table: Table, visit: (word: number, bits: number) => void): void {
    const count = (this.tableBytes >> 2) / this.copies;
    const inversion = -(table & 1);
    for (let word = 0; word < count; word++)
      visit(this.tile * count + word, this.words[(table >> 2) + word] ^ inversion);
  }

  private writeCases(answer: Answer): void {
    const { words } = this;
    const tableWords = this.tableBytes >> 2;
    for (let input = this.fixedCount; input < this.inputCount; input++) {
      for (let word = 0; word < tableWords; word++)
        words[(this.input(input) >> 2) + word] = inputWord(this.inputCount, input, word);
    }
    const inputs = new Int32Array(this.inputCount);
    for (let word = 0; word < this.tileCount * tableWords; word++) {
      for (let input = 0; input < inputs.length; input++) inputs[input] = inputWord(this.inputCount, input, word);
      words[(this.answers >> 2) + word] = answer(inputs);
    }
  }
}
