import type { Evaluation } from "../../core/evaluation/evaluation.ts";
import { programKey } from "../../core/evaluation/recorded-cases.ts";
import type { CaseChoice } from "../../core/problem.ts";
import type { Forest, Node } from "../../core/program/forest.ts";
import { scramble } from "../../core/random.ts";

/** A program on some choice of cases. `check` holds the bits of its hash that `key` has no room for. */
export interface CacheEntry {
  readonly key: number;
  readonly check: number;
  evaluation?: Evaluation;
  /** While some deme is having it scored. */
  pending?: Promise<unknown>;
}

export type SavedEvaluation = Pick<CacheEntry, "key" | "check"> & { readonly evaluation: Evaluation };

const ENTRY_BYTES = 160;
/** Of each of the two halves. */
const BUDGET_BYTES = 32 * 2 ** 20;
const SAVED_BYTES = 8 * 2 ** 20;

function bytesOf({ errors, outputs }: Evaluation): number {
  return (
    ENTRY_BYTES +
    (errors ? 200 + errors.byteLength : 0) +
    (outputs && outputs !== errors ? 200 + outputs.byteLength : 0)
  );
}

/** What sets a choice of cases apart in a key. It is 0 for all of them. */
export function saltOf({ generation = -1, sample }: CaseChoice = {}): number {
  return (sample ?? new Int32Array()).reduce((salt, index) => scramble(salt + index + 1), scramble(generation + 1));
}

/** Where an entry is, or belongs. A `Map` is far quicker with 32-bit keys, so those that share one take the next that is free. */
function slotIn(half: ReadonlyMap<number, CacheEntry>, key: number, check: number): number {
  for (let slot = check; ; slot = (slot + 1) | 0) {
    const entry = half.get(slot);
    if (!entry || (entry.key === key && entry.check === check)) return slot;
  }
}

/** Evaluations by content hash, for all the demes of a thread. When one half is full, the other, older one is dropped. */
export class EvaluationCache {
  private readonly leastEntries: number;
  private recent = new Map<number, CacheEntry>();
  private older = new Map<number, CacheEntry>();
  private entryBytes = ENTRY_BYTES;

  /** It holds at least two generations of this population, whatever they take up. */
  constructor(population: number, saved: readonly SavedEvaluation[] = []) {
    this.leastEntries = 3 * population;
    for (const entry of saved) this.older.set(slotIn(this.older, entry.key, entry.check), { ...entry });
  }

  /** The program's entry, which is new and empty if it had none. */
  entry(forest: Forest, root: Node, salt: number): CacheEntry {
    const key = programKey(forest, root) + salt;
    const check = forest.hashLow(root) ^ salt;
    if (this.recent.size > Math.max(this.leastEntries, BUDGET_BYTES / this.entryBytes)) {
      [this.older, this.recent] = [this.recent, new Map()];
    }
    const { recent, older } = this;
    const slot = slotIn(recent, key, check);
    let entry = recent.get(slot);
    if (entry) return entry;
    entry = older.get(slotIn(older, key, check)) ?? { key, check, evaluation: undefined, pending: undefined };
    recent.set(slot, entry);
    return entry;
  }

  fill(entry: CacheEntry, evaluation: Evaluation): void {
    entry.evaluation = evaluation;
    entry.pending = undefined;
    this.entryBytes = bytesOf(evaluation);
  }

  /** The most recent ones, for a checkpoint. */
  saved(): SavedEvaluation[] {
    const older = [...this.older.values()].filter(
      ({ key, check }) => !this.recent.has(slotIn(this.recent, key, check)),
    );
    const entries = [...older, ...this.recent.values()];
    return entries
      .slice(-Math.ceil(SAVED_BYTES / this.entryBytes))
      .flatMap(({ key, check, evaluation }) => (evaluation ? [{ key, check, evaluation }] : []));
  }
}
