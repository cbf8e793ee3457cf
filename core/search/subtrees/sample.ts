import { withoutNaN } from "../../evaluation/evaluation.ts";
import type { CaseValues, ColumnSource, SampleEvaluator } from "../../evaluation/subtrees.ts";
import { InputError } from "../../input-error.ts";
import type { Forest, Node } from "../../program/forest.ts";
import { type Behavior, behaviorOf } from "./behavior.ts";

/** How many numbers and characters are kept, before they are all dropped. */
const MOST_KEPT = 1_000_000;

/** The behaviour of a forest's subtrees on a sample of the cases. It is remembered, which changes no result. */
export class Sample {
  readonly forest: Forest;
  readonly size: number;
  readonly spare: ColumnSource;
  private readonly evaluator: SampleEvaluator;
  /** By node: null for one whose values cannot be had or compared. */
  private known: (Behavior | null | undefined)[] = [];
  private kept = 0;

  constructor(forest: Forest, evaluator: SampleEvaluator, spare: ColumnSource, size: number) {
    this.forest = forest;
    this.evaluator = evaluator;
    this.spare = spare;
    this.size = size;
  }

  of(node: Node): Behavior | undefined {
    const known = node < this.known.length ? this.known[node] : undefined;
    if (known !== undefined) return known ?? undefined;
    const behavior = this.compute(node);
    this.kept += behavior?.weight ?? 0;
    if (this.kept > MOST_KEPT) this.forget();
    while (this.known.length <= node) this.known.push(undefined);
    this.known[node] = behavior ?? null;
    return behavior;
  }

  /** A function that throws is left to fail when a program with it is scored, which says more. */
  apply(symbol: number, args: readonly CaseValues[]): CaseValues | undefined {
    try {
      return this.evaluator.apply(symbol, args);
    } catch (error) {
      if (error instanceof InputError) throw error;
      return undefined;
    }
  }

  behaviorOf(symbol: number, values: CaseValues | undefined): Behavior | undefined {
    return values && behaviorOf(values, this.forest.primitives.types.results[symbol], this.spare);
  }

  fields(): unknown[][] {
    return this.evaluator.fields?.() ?? [];
  }

  constant(value: unknown): CaseValues {
    return typeof value === "number" ? this.spare.numbers().fill(value) : new Array(this.size).fill(value);
  }

  /** Infinite where they cannot be had. */
  errors(outputs: CaseValues | undefined): Float64Array {
    return (outputs && this.errorsAtOnce(outputs)) ?? new Float64Array(this.size).fill(Number.POSITIVE_INFINITY);
  }

  /** Undefined if the problem's error throws, or gives a promise. */
  errorsAtOnce(outputs: CaseValues): Float64Array | undefined {
    try {
      return withoutNaN(this.evaluator.errors(outputs));
    } catch {
      return undefined;
    }
  }

  forget(): void {
    this.known = [];
    this.kept = 0;
  }

  private compute(node: Node): Behavior | undefined {
    const { forest } = this;
    const symbol = forest.symbol(node);
    if (forest.isConstant(node)) return this.behaviorOf(symbol, this.constant(forest.constant(node)));
    const args: CaseValues[] = [];
    for (let slot = 0; slot < forest.arity(node); slot++) {
      const child = this.of(forest.child(node, slot));
      if (!child) return undefined;
      args.push(child.values);
    }
    return this.behaviorOf(symbol, this.apply(symbol, args));
  }
}
