// Never run: inference.spec.ts has the compiler check it.
import { expectTypeOf } from "vitest";
import type { Random } from "../../../core/random.ts";
import { defineProblem } from "../../../problems/custom/define-problem.ts";
import { typedPrimitives } from "../../../problems/custom/typed-primitives.ts";

const points = [{ x: 1, y: 2 }];
type Point = (typeof points)[number];

// Values are numbers unless something says otherwise, in whatever order the definition is written.
defineProblem({
  functions: {
    "+": (a, b) => {
      expectTypeOf([a, b]).toEqualTypeOf<number[]>();
      return a + b;
    },
    sin: Math.sin,
    max: { arity: 3, compute: (...values) => Math.max(...values) },
  },
  terminals: {
    x: (point) => {
      expectTypeOf(point).toEqualTypeOf<Point>();
      return point.x;
    },
    one: () => 1,
  },
  constants: (random) => random.float(),
  cases: points,
  error: (output, point) => {
    expectTypeOf(output).toEqualTypeOf<number>();
    expectTypeOf(point).toEqualTypeOf<Point>();
    return Math.abs(output - point.y);
  },
});

// Other values come from the terminals.
defineProblem({
  cases: (random) => [{ p: random.chance(0.5), q: false }],
  terminals: { p: ({ p }) => p, yes: () => true },
  functions: {
    nand: (a, b) => {
      expectTypeOf([a, b]).toEqualTypeOf<boolean[]>();
      return !(a && b);
    },
  },
  error: (output, { q }) => Number(output !== q),
});

// One annotation gives the state of a simulation.
interface World {
  steps: number;
  move(): void;
}
defineProblem({
  cases: [3, 5],
  terminals: { move: (world: World) => world.move(), again: (world) => world.move() },
  lazy: {
    twice: (world, body) => {
      expectTypeOf(world).toEqualTypeOf<World>();
      expectTypeOf(body).toEqualTypeOf<() => void>();
    },
  },
  simulate: (run, steps, random) => {
    expectTypeOf(run).toEqualTypeOf<(state: World) => void>();
    expectTypeOf(steps).toEqualTypeOf<number>();
    expectTypeOf(random).toEqualTypeOf<Random>();
    return steps;
  },
});

const typed = typedPrimitives<{ real: number; flag: boolean; list: number[] }, Point>()
  .terminal("x", "real", ({ x }) => x)
  .terminal("none", "list", () => [])
  .constants("real", (random) => random.float())
  .function("has", ["list", "real"], "flag", (list, real) => {
    expectTypeOf(list).toEqualTypeOf<number[]>();
    expectTypeOf(real).toEqualTypeOf<number>();
    return list.includes(real);
  })
  .lazy("if", ["flag", "real", "real"], "real", (point, test, yes, no) => {
    expectTypeOf(point).toEqualTypeOf<Point>();
    expectTypeOf(test).toEqualTypeOf<() => boolean>();
    return test() ? yes() : no();
  });

defineProblem({
  primitives: typed.returning("flag"),
  cases: (random) => [{ x: random.float(), y: 0 }],
  error: (output, point) => {
    expectTypeOf(output).toEqualTypeOf<boolean>();
    return Number(output !== point.y > 0);
  },
});

// @ts-expect-error there is no such type
typed.function("not", ["bool"], "flag", () => true);
// @ts-expect-error the result is not of its type
typed.function("size", ["list"], "flag", (list) => list.length);
defineProblem({
  cases: ["a"],
  terminals: { text: (text) => text },
  functions: { join: (a, b) => a + b },
  constants: { letter: (random) => random.pick(["a", "b"]), space: () => " " },
  definedFunctions: { adf0: { arity: 2 } },
  trees: { left: {}, right: { uses: ["text"] } },
  error: (output) => {
    expectTypeOf(output).toEqualTypeOf<Record<"left" | "right", string>>();
    return output.left.length;
  },
});

defineProblem({
  primitives: typed
    .constants("list", (random) => [random.int(3)])
    .definedFunction("adf0", ["real"], "flag")
    .returning({ speed: "real", fire: { returns: "flag", uses: ["adf0", "x"] } }),
  simulate: (run) => {
    expectTypeOf(run(points[0])).toEqualTypeOf<{ speed: number; fire: boolean }>();
    expectTypeOf(run.fire).toEqualTypeOf<(state: Point) => boolean>();
    return run.speed(points[0]);
  },
});

// @ts-expect-error a constant must be a JSON value
typedPrimitives<{ day: Date }, Point>().constants("day", () => new Date());
// @ts-expect-error the constant is not of its type
typed.constants("flag", () => 1);
// @ts-expect-error the cases lack what the terminals read
defineProblem({ primitives: typed.returning("real"), cases: [{ z: 1 }], error: () => 0 });
// @ts-expect-error a case has no z
defineProblem({ cases: points, terminals: { z: ({ z }) => z }, error: () => 0 });
// @ts-expect-error a function gives text among numbers
defineProblem({ cases: points, terminals: { x: ({ x }) => x }, functions: { show: (a) => `${a}` }, error: () => 0 });
// @ts-expect-error an error is a number
defineProblem({ cases: points, terminals: { x: ({ x }) => x }, error: (output, { y }) => output !== y });
// @ts-expect-error numeric constants among Booleans
defineProblem({ cases: points, terminals: { big: ({ x }) => x > 1 }, constants: () => 1, error: () => 0 });
