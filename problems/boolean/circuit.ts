import type { Forest, Node } from "../../core/program/forest.ts";
import { FALSE, not, type Table, TRUE } from "./bit-kernels.ts";
import { type Gate, OFF } from "./gates.ts";
import type { TableStore } from "./table-store.ts";

// What is known of a node that has no table.
const UNSEEN = -1;
const SEEN = -2;

/**
 * One forest, read as gates and then inputs. Most new nodes die with their program, so a node's truth table is kept
 * only when the node is met a second time.
 */
export class Circuit {
  private readonly forest: Forest;
  private readonly gates: readonly Gate[];
  private readonly store: TableStore;
  private tables: Int32Array;
  /** The store's era in which `tables` hold. */
  private era: number;

  constructor(forest: Forest, gates: readonly Gate[], store: TableStore) {
    this.forest = forest;
    this.gates = gates;
    this.store = store;
    this.tables = new Int32Array(forest.capacity).fill(UNSEEN);
    this.era = store.era;
    forest.listen(this);
  }

  /** A program's truth table over one tile. It holds until the store is next used. */
  tableOver(root: Node, tile: number): Table {
    const { store } = this;
    store.prepare(tile);
    if (this.era !== store.era) {
      this.tables.fill(SEEN, 0, this.forest.count);
      this.era = store.era;
    }
    return this.tableOf(root, store.stack);
  }

  grown(capacity: number): void {
    const tables = new Int32Array(capacity).fill(UNSEEN, this.tables.length);
    tables.set(this.tables);
    this.tables = tables;
  }

  compacted(survivors: Int32Array): void {
    const { tables } = this;
    for (let node = 0; node < survivors.length; node++) tables[node] = tables[survivors[node]];
    tables.fill(UNSEEN, survivors.length);
  }

  /** The stack is free from `top` on, and a table that is not kept is left there. */
  private tableOf(node: Node, top: number): Table {
    const known = this.tables[node];
    return known >= 0 ? known : this.build(node, top, known === SEEN);
  }

  private build(node: Node, top: number, keep: boolean): Table {
    const { forest, gates, store } = this;
    const symbol = forest.symbol(node);
    let table: Table;
    if (symbol >= gates.length) {
      table = store.input(symbol - gates.length);
    } else {
      const gate = gates[symbol];
      const test = this.tableOf(forest.child(node, 0), top);
      if (test === TRUE || test === FALSE) {
        table = this.branch(node, test === TRUE ? gate.yes : gate.no, top);
      } else {
        const yes = this.branch(node, gate.yes, top + store.tableBytes);
        const no = this.branch(node, gate.no, top + 2 * store.tableBytes);
        table = store.choose(test, yes, no, top, keep);
      }
      if (gate.negated !== OFF) table = not(table);
    }
    this.tables[node] = table < store.stack ? table : SEEN;
    return table;
  }

  private branch(node: Node, source: number, top: number): Table {
    if (source > 0) return this.tableOf(this.forest.child(node, source), top);
    return source === OFF ? FALSE : TRUE;
  }
}
