import { expect, it } from "vitest";
import { Program } from "../../core/program/program.ts";
import { Algebra } from "../../fit/algebra/algebra.ts";
import { Bounds } from "../../fit/algebra/bounds.ts";
import { PLAIN, written } from "../../fit/export/notation.ts";
import { sampleOf } from "../../fit/tuning/sample.ts";
import { Tuner } from "../../fit/tuning/tuner.ts";
import { FUNCTION_NAMES, functionsNamed } from "../../problems/regression/functions/index.ts";
import { applied, defineOperator } from "../../problems/regression/kernel/kernel.ts";
import { elementwise } from "../../problems/regression/kernel/loops.ts";
import * as wat from "../../problems/regression/kernel/wat.ts";
import { RegressionPrimitives } from "../../problems/regression/primitives.ts";
import { columnsIn, plantedOne } from "./formulas.ts";

const builtIn = functionsNamed(FUNCTION_NAMES);

it("gives each built-in function a derivative for each argument", () => {
  expect(builtIn.map(({ derivatives }) => derivatives.length)).toEqual(builtIn.map(({ arity }) => arity));
});

it("computes, simplifies, tunes and writes a new function from its record alone", () => {
  const [divide] = functionsNamed(["/"]);
  // The kernel is compiled here, before it has the new operator.
  expect(applied(divide.kernel, 6, 3)).toBe(2);
  const length = (x, y) => wat.op("f64x2.sqrt")(wat.add(wat.multiply(x, x), wat.multiply(y, y)));
  const hypot = {
    name: "hypot",
    arity: 2,
    kernel: defineOperator(() => elementwise(2, length)),
    derivatives: ["x", "y"].map((side) => (call) => [
      1,
      call.apply(divide.kernel, call.times(call.slope, call[side]), call.value),
    ]),
    bounds: (x, y) => [0, Math.hypot(...x, ...y)],
  };
  const functions = [...builtIn, hypot];
  const primitives = new RegressionPrimitives({ functions, inputs: ["a"], constants: true, protect: false });
  const text = (forest, root) => written(Program.detach(forest, [root])[0], functions, PLAIN);

  const folded = plantedOne("(* (hypot 3 4) (hypot (+ a a) 1))", primitives);
  expect(text(folded.forest, Algebra.of(folded.forest).simplified(folded.root))).toBe("5*hypot(2*a, 1)");

  const { forest, root } = plantedOne("(hypot a 1)", primitives);
  const inputs = columnsIn([[0, 5]], 50);
  const sample = sampleOf({ inputs, target: inputs[0].map((a) => 3 * Math.hypot(a, 2)) });
  const tuner = new Tuner(forest, primitives, new Bounds(forest, { ranges: [[0, 5]] }), sample);
  const tuned = tuner.tuned(root, 5, { passes: 40, leastGain: 1e-9 });
  expect(Algebra.of(forest).syntax.constantsIn(tuned)).toEqual([expect.closeTo(3, 5), expect.closeTo(2, 5)]);
});
