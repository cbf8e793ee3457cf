// Strong typing: learn what a parcel costs to send, from numbers, Booleans and lists that never get mixed up.
import { defineProblem, evolve, typedPrimitives } from "skerry";

interface Parcel {
  readonly weights: readonly number[];
  readonly express: boolean;
}

const sum = (list: readonly number[]): number => list.reduce((total, item) => total + item, 0);
const priceOf = ({ weights, express }: Parcel): number => (express ? 2 : 1) * sum(weights) + weights.length;

const primitives = typedPrimitives<{ number: number; boolean: boolean; list: readonly number[] }, Parcel>()
  .terminal("weights", "list", ({ weights }) => weights)
  .terminal("express", "boolean", ({ express }) => express)
  .constants("number", (random) => random.int(4))
  .function("+", ["number", "number"], "number", (a, b) => a + b)
  .function("*", ["number", "number"], "number", (a, b) => a * b)
  .function("<", ["number", "number"], "boolean", (a, b) => a < b)
  .function("if", ["boolean", "number", "number"], "number", (test, yes, no) => (test ? yes : no))
  .function("sum", ["list"], "number", sum)
  .function("count", ["list"], "number", (list) => list.length)
  .function("rest", ["list"], "list", (list) => list.slice(1))
  .returning("number");

const problem = defineProblem({
  name: "postage",
  primitives,
  cases: (random) =>
    Array.from({ length: 30 }, () => ({
      weights: Array.from({ length: 1 + random.int(5) }, () => 1 + random.int(9)),
      express: random.chance(0.5),
    })),
  error: (output, parcel) => Math.abs(output - priceOf(parcel)),
});

const { best, generation } = await evolve({ problem, population: 1000, generations: 40, maxSize: 30, seed: 1 }).result;
console.log(`error ${best.fitness} by generation ${generation}: ${best.program}`);
