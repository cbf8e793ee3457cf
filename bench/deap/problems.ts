import { defineProblem, type Problem, Random } from "skerry";

/** Both sides get the very same cases. */
export interface Example<Value> {
  readonly inputs: readonly Value[];
  readonly target: Value;
}

export interface Workload {
  readonly problem: Problem;
  readonly cases: readonly Example<unknown>[];
}

function inputsOf<Value>(count: number): Record<string, (example: Example<Value>) => Value> {
  const indices = Array.from({ length: count }, (_, index) => index);
  return Object.fromEntries(indices.map((index) => [`x${index}`, ({ inputs }) => inputs[index]]));
}

export function parity5(): Workload {
  const cases = Array.from({ length: 32 }, (_, bits) => {
    const inputs = [1, 2, 4, 8, 16].map((bit) => (bits & bit) > 0);
    return { inputs, target: inputs.filter(Boolean).length % 2 === 0 };
  });
  const problem = defineProblem({
    name: "parity5",
    cases,
    terminals: inputsOf<boolean>(5),
    functions: { and: (a, b) => a && b, or: (a, b) => a || b, nand: (a, b) => !(a && b), nor: (a, b) => !(a || b) },
    error: (output, { target }) => Number(output !== target),
  });
  return { problem, cases };
}

/** x⁴ − x³ + y²/2 − y at random points of [-3, 3]². A target that a lone terminal fits well would keep the trees tiny. */
export function regression(rows: number): Workload {
  const random = new Random({ seed: 1, purpose: "points" });
  const cases = Array.from({ length: rows }, () => {
    const [x, y] = [6 * random.float() - 3, 6 * random.float() - 3];
    return { inputs: [x, y], target: x * x * x * (x - 1) + (y * y) / 2 - y };
  });
  const problem = defineProblem({
    name: "regression",
    cases,
    terminals: inputsOf<number>(2),
    functions: {
      "+": (a, b) => a + b,
      "-": (a, b) => a - b,
      "*": (a, b) => a * b,
      "/": (a, b) => (b === 0 ? 0 : a / b),
    },
    error: (output, { target }) => Math.abs(output - target),
  });
  return { problem, cases };
}
