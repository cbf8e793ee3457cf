import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { score } from "../../../core/evaluation/scorer.ts";
import { Forest } from "../../../core/program/forest.ts";
import { Program } from "../../../core/program/program.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { Random } from "../../../core/random.ts";
import { multiplexer } from "../../../problems/boolean/multiplexer.ts";
import { parity } from "../../../problems/boolean/parity.ts";
import { generationsOf, programTexts } from "../../arbitraries.ts";

const GATES = {
  and: (a, b) => a && b,
  or: (a, b) => a || b,
  nand: (a, b) => !(a && b),
  nor: (a, b) => !(a || b),
  not: (a) => !a,
  if: (test, yes, no) => (test ? yes : no),
};

function rightAnswer(name, on) {
  if (name.startsWith("parity")) return Object.values(on).filter(Boolean).length % 2 === 0;
  return on[`d${[on.a0, on.a1, on.a2].reduce((address, bit, place) => address + (bit ? 2 ** place : 0), 0)}`];
}

/** Runs the cases one at a time. */
function plainInterpreter({ name, primitives }) {
  const inputs = primitives.terminals.map((symbol) => primitives.all[symbol].name);
  const cases = Array.from({ length: 2 ** inputs.length }, (_, setting) =>
    Object.fromEntries(inputs.map((input, bit) => [input, ((setting >> (inputs.length - 1 - bit)) & 1) === 1])),
  );
  const answers = cases.map((on) => rightAnswer(name, on));
  const compile = (program) => {
    const [gate, [a, b, c]] = [GATES[program.name], program.children.map(compile)];
    return gate ? (on) => gate(a(on), b?.(on), c?.(on)) : (on) => on[program.name];
  };
  return (program) => {
    const outputs = cases.map(compile(program));
    return { outputs, errors: outputs.map((output, index) => output !== answers[index]) };
  };
}

function solvedMultiplexer(bit, address = 0) {
  if (bit < 0) return `d${address}`;
  return `(if a${bit} ${solvedMultiplexer(bit - 1, address + 2 ** bit)} ${solvedMultiplexer(bit - 1, address)})`;
}

function solvedParity(from, to) {
  if (to - from === 1) return `d${from}`;
  const halves = `${solvedParity(from, (from + to) >> 1)} ${solvedParity((from + to) >> 1, to)}`;
  return `(and (or ${halves}) (nand ${halves}))`;
}

describe("Boolean problems", () => {
  it("list their primitives in the order that gives their codes", () => {
    const listed = ({ name, primitives }) => `${name}: ${primitives.all.map((each) => each.name).join(" ")}`;
    expect(listed(parity({ bits: 3 }))).toBe("parity3: and or nand nor d0 d1 d2");
    expect(listed(multiplexer({ addressBits: 2 }))).toBe("mux6: and or not if a0 a1 d0 d1 d2 d3");
  });

  it.each([1, 2, 3, 4])("score a solution for %i address bits 0, and its opposite every case", (addressBits) => {
    const problem = multiplexer({ addressBits });
    expect(score(problem, solvedMultiplexer(addressBits - 1))).toBe(0);
    expect(score(problem, `(not ${solvedMultiplexer(addressBits - 1)})`)).toBe(2 ** (addressBits + 2 ** addressBits));
  });

  it.each([2, 5, 7, 14, 15, 20])("score even parity of %i bits 0, and odd parity every case", (bits) => {
    const odd = solvedParity(0, bits);
    expect(score(parity({ bits }), `(nor ${odd} ${odd})`)).toBe(0);
    expect(score(parity({ bits }), odd)).toBe(2 ** bits);
  });

  it("score the same when the forests that share a problem outgrow its budget", () => {
    // The tables of 14 bits are the largest, and about 16,000 fill the store.
    const shared = parity({ bits: 14 });
    const runs = [1, 2, 3].map((seed) => generationsOf(shared, { seed, size: 300, generations: 40 }));
    const together = Array.from({ length: 41 }, () => runs.map((run) => run.next().value.fitness));
    const alone = [...generationsOf(parity({ bits: 14 }), { seed: 3, size: 300, generations: 40 })];
    expect(together.map((each) => each[2])).toEqual(alone.map(({ fitness }) => fitness));
  });

  it("score a program of the greatest depth that alone outgrows the budget", () => {
    const problem = parity({ bits: 14 });
    const forest = new Forest(problem.primitives);
    const random = new Random({ seed: 1, purpose: "test" });
    const [AND, OR, NOR] = [0, 1, 3];
    const bush = (depth) =>
      depth === 1
        ? forest.add(random.pick(problem.primitives.terminals))
        : forest.add(random.int(4), [bush(depth - 1), bush(depth - 1)]);
    // (x and y) or (y and (x nor x)) is y, whatever x is.
    const disguise = (y, x) => forest.add(OR, [forest.add(AND, [x, y]), forest.add(AND, [y, forest.add(NOR, [x, x])])]);
    const odd = parseInto(forest, solvedParity(0, 14));
    const even = forest.add(NOR, [odd, odd]);
    let root = disguise(even, bush(18));
    // (even or x) and y is y, while y is even.
    while (forest.depth(root) < 500) root = forest.add(AND, [forest.add(OR, [even, bush(3)]), root]);
    const evaluate = problem.evaluator(forest, 0);
    const batch = { roots: Int32Array.of(root), fitness: Float64Array.of(Number.NaN) };
    for (let round = 0; round < 3; round++) {
      evaluate(batch);
      expect(batch.fitness[0]).toBe(0);
    }
  });

  it("refuse sizes past their limits", () => {
    expect(() => parity({ bits: 21 })).toThrow("parity: bits must be a whole number from 2 to 20, not 21");
    expect(() => multiplexer({ addressBits: 5 })).toThrow("addressBits must be a whole number from 1 to 4, not 5");
  });
});

describe.each([
  { problem: parity({ bits: 3 }), numRuns: 50, generations: 20 },
  { problem: parity({ bits: 5 }), numRuns: 50, generations: 100 },
  { problem: parity({ bits: 6 }), numRuns: 50, generations: 20 },
  { problem: parity({ bits: 16 }), numRuns: 3, generations: 1 },
  { problem: multiplexer({ addressBits: 1 }), numRuns: 50, generations: 20 },
  { problem: multiplexer({ addressBits: 2 }), numRuns: 100, generations: 100 },
  { problem: multiplexer({ addressBits: 3 }), numRuns: 10, generations: 10 },
])("$problem.name", ({ problem, numRuns, generations }) => {
  const interpret = plainInterpreter(problem);
  const wrongCases = (program) => interpret(program).errors.filter(Boolean).length;

  it("gives the outputs and errors of a plain interpreter, case by case", () => {
    const spelled = (row) => Array.from(row, Number).join("");

    for (const { forest, roots } of generationsOf(problem, { size: Math.min(numRuns, 10), generations })) {
      const cases = forest.cached("cases", () => problem.cases(forest, 0));
      const expected = Program.detach(forest, roots).map(interpret);
      expect(cases.outputs(roots).map(spelled)).toEqual(expected.map(({ outputs }) => spelled(outputs)));
      expect(cases.errors(roots).map(spelled)).toEqual(expected.map(({ errors }) => spelled(errors)));
    }
  });

  it("agrees with a plain interpreter, before and after it keeps tables", () => {
    fc.assert(
      fc.property(fc.array(programTexts(problem.primitives), { minLength: 1 }), (texts) => {
        const forest = new Forest(problem.primitives);
        const evaluate = problem.evaluator(forest, 0);
        const roots = Int32Array.from(texts, (text) => parseInto(forest, text));
        const expected = Program.detach(forest, roots).map(wrongCases);
        for (let round = 0; round < 3; round++) {
          const fitness = new Float64Array(roots.length).fill(Number.NaN);
          evaluate({ roots, fitness });
          expect([...fitness]).toEqual(expected);
        }
      }),
      { numRuns },
    );
  });

  it("agrees with it over the generations of a compacting forest", () => {
    for (const { forest, roots, fitness } of generationsOf(problem, { size: 30, generations, maxDepth: 9 })) {
      expect([...fitness]).toEqual(Program.detach(forest, roots).map(wrongCases));
    }
  });
});
