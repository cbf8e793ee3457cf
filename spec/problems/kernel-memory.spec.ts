import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, it, onTestFinished } from "vitest";
import { Forest } from "../../core/program/forest.ts";
import { ant } from "../../problems/ant/ant.ts";
import { parity } from "../../problems/boolean/parity.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

it.each([ant(), parity({ bits: 7 })])(
  "keeps no WebAssembly memory for $name once its evaluators are gone",
  async (problem) => {
    const memories = [];
    const { Memory } = WebAssembly;
    onTestFinished(() => {
      WebAssembly.Memory = Memory;
    });
    WebAssembly.Memory = class extends Memory {
      constructor(limits) {
        super(limits);
        memories.push(new WeakRef(this));
      }
    };
    function scoreOfTerminal() {
      const forest = new Forest(problem.primitives);
      const batch = {
        roots: Int32Array.of(forest.add(problem.primitives.all.length - 1)),
        fitness: new Float64Array(1),
      };
      problem.evaluator(forest, 1)(batch);
      return batch.fitness[0];
    }
    const before = scoreOfTerminal();
    scoreOfTerminal();
    await setImmediate();
    collectGarbage();
    expect(memories.map((memory) => memory.deref())).toEqual([undefined]);
    expect(scoreOfTerminal()).toBe(before);
  },
);
