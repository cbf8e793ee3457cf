import { PrimitiveSet } from "../../core/program/primitives.ts";

// Each is also its own word of 32 cases.
export const OFF = 0;
const ON = -1;

/** A gate chooses `yes` or `no` (argument 1 or 2, `OFF` or `ON`) by argument 0, and negates that if `negated` is on. */
export interface Gate {
  readonly name: string;
  readonly arity: number;
  readonly yes: number;
  readonly no: number;
  readonly negated: number;
}

export const GATES = {
  and: { name: "and", arity: 2, yes: 1, no: OFF, negated: OFF },
  or: { name: "or", arity: 2, yes: ON, no: 1, negated: OFF },
  nand: { name: "nand", arity: 2, yes: 1, no: OFF, negated: ON },
  nor: { name: "nor", arity: 2, yes: ON, no: 1, negated: ON },
  not: { name: "not", arity: 1, yes: OFF, no: ON, negated: OFF },
  if: { name: "if", arity: 3, yes: 1, no: 2, negated: OFF },
} satisfies Record<string, Gate>;

/** Gates, then inputs. */
export class BooleanPrimitives extends PrimitiveSet {
  /** By symbol. */
  readonly gates: readonly Gate[];

  constructor(gates: readonly Gate[], inputs: readonly string[]) {
    super([...gates.map(({ name, arity }) => ({ name, arity })), ...inputs.map((name) => ({ name, arity: 0 }))]);
    this.gates = gates;
  }
}
