import type { Forest } from "./forest.ts";

/** One remembered number for each node of a forest, kept through growth and compaction. NaN means not known yet. */
export class NodeMemo {
  /** Replaced when the forest grows, so read it afresh after adding nodes. */
  values: Float64Array;

  constructor(forest: Forest) {
    this.values = new Float64Array(forest.capacity).fill(Number.NaN);
    forest.listen(this);
  }

  grown(capacity: number): void {
    const values = new Float64Array(capacity).fill(Number.NaN, this.values.length);
    values.set(this.values);
    this.values = values;
  }

  compacted(survivors: Int32Array): void {
    const { values } = this;
    for (let node = 0; node < survivors.length; node++) values[node] = values[survivors[node]];
    values.fill(Number.NaN, survivors.length);
  }
}
