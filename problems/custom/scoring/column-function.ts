import { overColumns } from "../call-sites.ts";
import { type Callback, refusePromise } from "../language.ts";
import { boxed, type CaseValues, STORAGES, type Storage, storageOf, storagePlace } from "./columns.ts";
import { checkSchedule, leavingUnchanged, sampledRows } from "./purity.ts";

type Loop = ReturnType<typeof overColumns>;

/** Only an untyped set that mixes kinds of values, under a wide function, comes near this. */
const MOST_LOOPS = 64;

/** A pure function, applied to each row of some columns. */
export class ColumnFunction {
  private readonly title: string;
  private readonly apply: Callback;
  private readonly checkIsDue = checkSchedule();
  /** The storage of its results, as a place in `STORAGES`. It moves on for good when a result does not fit. */
  private guess = 0;
  private readonly loops = new Map<number, Loop>();
  private latest?: { readonly key: number; readonly loop: Loop };

  /** @param title What an error message calls it. */
  constructor(title: string, apply: Callback) {
    this.title = title;
    this.apply = apply;
  }

  /** @param spare Gives a column to write the results in. */
  over(given: readonly CaseValues[], spare: (storage: Storage) => CaseValues): CaseValues {
    if (given.some(Array.isArray) && this.checkIsDue()) this.checkPurity(given);
    const columns = this.loops.size < MOST_LOOPS ? given : given.map(boxed);
    for (; ; this.guess++) {
      const results = spare(STORAGES[this.guess]);
      if (this.loopFor(columns)(results, columns)) return results;
    }
  }

  /** Arguments are cases and kept values, which other programs will be given too. */
  private checkPurity(columns: readonly CaseValues[]): void {
    const { apply } = this;
    const complaint = `${this.title} changes what it is given, which other programs share: let it work on a copy`;
    for (const row of sampledRows(columns[0].length)) {
      const values = columns.flatMap((column) => boxed(column.slice(row, row + 1)));
      if (values.every((value) => typeof value !== "object")) continue;
      const value = leavingUnchanged(values, complaint, () => apply(...values));
      if (value instanceof Promise) refusePromise(this.title, value);
    }
  }

  private loopFor(columns: readonly CaseValues[]): Loop {
    let key = this.guess;
    for (let slot = 0; slot < columns.length; slot++) key = key * STORAGES.length + storagePlace(columns[slot]);
    if (key === this.latest?.key) return this.latest.loop;
    const loop =
      this.loops.get(key) ?? overColumns(this.title, this.apply, columns.map(storageOf), STORAGES[this.guess]);
    this.loops.set(key, loop);
    this.latest = { key, loop };
    return loop;
  }
}
