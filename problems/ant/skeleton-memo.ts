import type { Forest, Node } from "../../core/program/forest.ts";
import type { Simulation } from "./simulation.ts";

// An entry is one record of 32-bit words, and is named by where that starts. Its first child comes straight after it.
const SYMBOL = 0;
/** The entry to try if the program shows another symbol here. */
const OTHERWISE = 1;
/** The site that the ant comes to next or, if its run ends first, the complement (~) of its result. */
const OUTCOME = 2;
const RECORD = 3;

const NONE = 0;
/** Just short of four entries, so that the last few do not double the array. */
const WORDS_PER_FOREST_NODE = 4 * RECORD - 1;
/** The trie grows no further with a forest larger than this. */
const LARGEST_FOREST = 1 << 18;

/**
 * Spares the ant most of its runs. A program's *skeleton* is the symbols that it runs, in the order of their first
 * use. Those so far decide which site is read next, and all of them decide the fitness. So a trie of skeletons
 * knows every program that differs from an earlier one only in code that never runs.
 */
export class SkeletonMemo {
  private readonly forest: Forest;
  private readonly simulation: Simulation;
  private readonly resultOfRun: (missed: number) => number;
  private entries = new Int32Array(64 * RECORD);
  private end = 0;

  /** @param resultOfRun The whole number to remember of a run that has just ended. By default, its pellets missed. */
  constructor(forest: Forest, simulation: Simulation, resultOfRun = (missed: number): number => missed) {
    this.resultOfRun = resultOfRun;
    this.forest = forest;
    this.simulation = simulation;
  }

  resultOf(root: Node): number {
    // Starting afresh keeps memory in step with the forest's, and the skeletons in use soon come back.
    if (this.end > Math.min(this.forest.capacity, LARGEST_FOREST) * WORDS_PER_FOREST_NODE) this.end = 0;
    const { simulation, entries } = this;
    let site = simulation.load(root);
    for (let entry = 0; site >= 0; entry += RECORD) {
      const symbol = simulation.read(site);
      if (this.end === 0) return this.learn(symbol);
      while (entries[entry + SYMBOL] !== symbol) {
        if (entries[entry + OTHERWISE] === NONE) {
          entries[entry + OTHERWISE] = this.end;
          return this.learn(symbol);
        }
        entry = entries[entry + OTHERWISE];
      }
      site = entries[entry + OUTCOME];
    }
    return ~site;
  }

  /** For the simulation, when the ant comes to a site beyond the known part of its skeleton. */
  read(site: number): void {
    this.entries[this.end - RECORD + OUTCOME] = site;
    this.append(this.simulation.read(site));
  }

  /** Runs the ant, and records its skeleton from the symbol at which it left the trie. */
  private learn(symbol: number): number {
    this.append(symbol);
    const result = this.resultOfRun(this.simulation.pelletsMissed(this));
    this.entries[this.end - RECORD + OUTCOME] = ~result;
    return result;
  }

  private append(symbol: number): void {
    if (this.end === this.entries.length) {
      const entries = new Int32Array(2 * this.end);
      entries.set(this.entries);
      this.entries = entries;
    }
    this.entries[this.end + SYMBOL] = symbol;
    this.entries[this.end + OTHERWISE] = NONE;
    this.end += RECORD;
  }
}
