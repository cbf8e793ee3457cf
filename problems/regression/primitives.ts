import { type Primitive, PrimitiveSet } from "../../core/program/primitives.ts";
import { codeOf } from "./kernel/kernel.ts";
import type { RegressionFunction } from "./regression-function.ts";

const CONSTANT: Primitive = { name: "constant", arity: 0, draw: (random) => 2 * random.float() - 1 };

interface Contents {
  readonly functions: readonly RegressionFunction[];
  readonly inputs: readonly string[];
  /** @default false */
  readonly constants?: boolean;
  /** Whether the functions have their protected meanings. @default true */
  readonly protect?: boolean;
}

/** A regression's primitives (functions, inputs, then the constant), and what they mean. */
export class RegressionPrimitives extends PrimitiveSet {
  /** Each function's record, by symbol. */
  readonly records: readonly RegressionFunction[];
  /** The kernel's instruction for each symbol. */
  readonly codes: Int32Array;
  /** The symbol of the first input. */
  readonly firstInput: number;
  readonly protect: boolean;

  constructor({ functions, inputs, constants = false, protect = true }: Contents) {
    super([
      ...functions.map(({ name, arity }) => ({ name, arity })),
      ...inputs.map((name) => ({ name, arity: 0 })),
      ...(constants ? [CONSTANT] : []),
    ]);
    this.records = functions;
    this.protect = protect;
    this.codes = Int32Array.from(this.all, ({ arity, draw }, symbol) => {
      if (arity === 0) return codeOf(draw ? "constant" : "input");
      const { kernel, protectedKernel = kernel } = functions[symbol];
      return protect ? protectedKernel : kernel;
    });
    this.firstInput = functions.length;
  }
}
