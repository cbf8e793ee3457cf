import { InputError } from "../input-error.ts";
import type { CaseEvaluator, Problem } from "../problem.ts";
import type { Forest, Node } from "../program/forest.ts";
import { withoutNaN } from "./evaluation.ts";

/** The most per-case numbers that one actor holds for a generation: 800 MB. */
export const MAX_CASE_VALUES = 100_000_000;

export function checkCaseValues(programs: number, cases: number): void {
  if (programs * cases <= MAX_CASE_VALUES) return;
  throw new InputError(`${programs} programs × ${cases} cases is past the limit of ${MAX_CASE_VALUES} per-case values`);
}

/** Programs' behaviour case by case, a row for each root. Equal programs share a row, so rows are for reading only. */
export interface Cases {
  /** 0 where a case is solved, and `Infinity` where the answer is invalid. */
  errors(roots: ArrayLike<Node>): Float64Array[];
  outputs(roots: ArrayLike<Node>): Float64Array[];
}

/** Works out rows when they are first asked for, and keeps them while they are asked for in every generation. */
export class CaseCache implements Cases {
  private readonly create: () => CaseEvaluator;
  private evaluator?: CaseEvaluator;
  private readonly errorRows = new Rows((roots) => this.source.errors(roots).map(withoutNaN));
  private readonly outputRows = new Rows((roots) => this.source.outputs?.(roots) ?? this.errors(roots));

  constructor(problem: Problem, forest: Forest, seed: number) {
    this.create = () => {
      if (!problem.cases) throw new InputError(`the problem ${problem.name} has no per-case errors`);
      forest.listen({ grown() {}, compacted: () => this.forget() });
      return problem.cases(forest, seed);
    };
  }

  errors(roots: ArrayLike<Node>): Float64Array[] {
    return this.errorRows.of(roots);
  }

  outputs(roots: ArrayLike<Node>): Float64Array[] {
    return this.outputRows.of(roots);
  }

  nextGeneration(): void {
    if (!this.evaluator) return;
    this.errorRows.age();
    this.outputRows.age();
  }

  private get source(): CaseEvaluator {
    this.evaluator ??= this.create();
    return this.evaluator;
  }

  private forget(): void {
    this.nextGeneration();
    this.nextGeneration();
  }
}

class Rows {
  private readonly compute: (roots: Int32Array) => Float64Array[];
  private current = new Map<Node, Float64Array>();
  private previous = new Map<Node, Float64Array>();
  private caseCount?: number;

  constructor(compute: (roots: Int32Array) => Float64Array[]) {
    this.compute = compute;
  }

  of(roots: ArrayLike<Node>): Float64Array[] {
    const { current, previous } = this;
    const missing = new Set<Node>();
    for (let index = 0; index < roots.length; index++) {
      const root = roots[index];
      if (current.has(root)) continue;
      const row = previous.get(root);
      if (row) current.set(root, row);
      else missing.add(root);
    }
    if (missing.size > 0) this.fill(Int32Array.from(missing));
    const rows: Float64Array[] = [];
    for (let index = 0; index < roots.length; index++) rows.push(current.get(roots[index]) as Float64Array);
    return rows;
  }

  age(): void {
    this.previous = this.current;
    this.current = new Map();
  }

  private fill(roots: Int32Array): void {
    this.caseCount ??= this.compute(roots.subarray(0, 1))[0].length;
    checkCaseValues(this.current.size + roots.length, this.caseCount);
    for (const [index, row] of this.compute(roots).entries()) {
      if (row.length !== this.caseCount)
        throw new RangeError(`one program has ${this.caseCount} cases and another ${row.length}`);
      this.current.set(roots[index], row);
    }
  }
}
