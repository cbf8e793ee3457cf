import { readFileSync } from "node:fs";
import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Forest } from "../../core/program/forest.ts";
import { compiledStorage, plainStorage } from "../../core/program/nodes/storage.ts";
import { pack } from "../../core/program/pack.ts";
import { Program } from "../../core/program/program.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { Random } from "../../core/random.ts";
import { Cursor } from "../../core/variation/cursor.ts";
import { rampedHalfAndHalf } from "../../core/variation/random-trees.ts";
import { compiledKernel } from "../../scripts/compile-kernel.mjs";
import { programTexts, seeds } from "../arbitraries.ts";
import { mixedPrimitives } from "../plain-trees.ts";

afterEach(() => vi.unstubAllGlobals());

const PLENTY = 10_000;
const textOf = (forest, node) => String(Program.detach(forest, [node])[0]);

/** Breeds in a forest that is compacted and outgrows some memories, and gives all that it saw. */
function bred(seed, { tagged, compiled, releaseAt = -1 }) {
  const forest = new Forest(mixedPrimitives, tagged);
  const compact = forest.own(1, compiled ? PLENTY : 0);
  const random = new Random({ seed, purpose: "test" });
  const roots = Int32Array.from({ length: 100 }, () => rampedHalfAndHalf(forest, random, [2, 6]));
  const [here, there] = [new Cursor(forest), new Cursor(forest)];
  const seen = [];
  for (let step = 0; step < 12_000; step++) {
    const place = random.int(roots.length);
    here.toRandomPoint(random, roots[place], 0.7);
    there.toRandomPoint(random, random.pick(roots), 0.7);
    const child = here.graft(step % 9 ? there.node : forest.addConstant(step % 5, tagged ? step % 3 : 0));
    if (forest.depth(child) <= 17) roots[place] = child;
    seen.push(child, forest.size(child), forest.functionCount(child), forest.depth(child), here.level);
    if (step === 500 || step === 11_000) compact([roots]);
    if (step % 3000 === 0) forest.reserve(6 * step);
    if (step === releaseAt) forest.release();
  }
  return { seen: seen.join(), programs: pack(forest, roots).join() };
}

describe("the forest's kernel", () => {
  it("is compiled from its present source, or else `npm run kernel` is due", async () => {
    expect(readFileSync("core/program/nodes/compiled-kernel.ts", "utf8")).toBe(await compiledKernel());
    expect(compiledStorage(10_000, PLENTY).kernel).not.toBe(plainStorage(0).kernel);
  });

  it("builds the same nodes as WebAssembly, in memories that were used before, and after one is given back", () => {
    fc.assert(
      fc.property(seeds, fc.boolean(), fc.nat(11_999), (seed, tagged, releaseAt) => {
        const expected = bred(seed, { tagged, compiled: false });
        expect(bred(seed, { tagged, compiled: true, releaseAt })).toEqual(expected);
        expect(bred(seed, { tagged, compiled: true })).toEqual(expected);
      }),
      { numRuns: 6 },
    );
  });

  it("runs uncompiled where a memory is refused", () => {
    const expected = bred(1, { compiled: false });
    vi.stubGlobal("WebAssembly", undefined);
    expect(compiledStorage(12_345_678, PLENTY).kernel).toBe(plainStorage(0).kernel);
    expect(bred(1, { compiled: true })).toEqual(expected);
  });

  it("takes no memory past the thread's allowance, whichever runs hold the others", () => {
    const held = [compiledStorage(5_000_000, PLENTY), compiledStorage(5_000_000, PLENTY)];
    expect(compiledStorage(5_000_000, held.length).kernel).toBe(plainStorage(0).kernel);
    expect(held[1].kernel).not.toBe(plainStorage(0).kernel);
  });

  it("can compact a forest of any size that has given its memory back", () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 1100 }), (count) => {
        const forest = new Forest(mixedPrimitives);
        const compact = forest.own(1, PLENTY);
        const values = [...Array(count).keys()];
        const roots = Int32Array.from(values, (value) => forest.addConstant(value));
        forest.release();
        compact([roots]);
        expect(Array.from(roots, (root) => forest.value(root))).toEqual(values);
      }),
    );
  });

  it("keeps a forest's nodes when its memory goes to another", () => {
    const [first, second] = [new Forest(mixedPrimitives), new Forest(mixedPrimitives)];
    first.own(1, PLENTY);
    const root = parseInto(first, "(+ x (not 1))");
    first.release();
    second.own(1, PLENTY);
    parseInto(second, "(not (+ 2 (+ 3 4)))");
    expect(textOf(first, root)).toBe("(+ x (not 1))");
    expect(parseInto(first, "(+ x (not 1))")).toBe(root);
  });

  it.each([false, true])("keeps the places of any number of cursors (compiled: %s)", (compiled) => {
    const parents = fc.array(fc.tuple(programTexts(mixedPrimitives, { maxDepth: 5 }), seeds), { maxLength: 6 });
    fc.assert(
      fc.property(parents, (list) => {
        const forest = new Forest(mixedPrimitives);
        forest.own(1, compiled ? PLENTY : 0);
        const placed = ([text, seed]) =>
          new Cursor(forest).toRandomPoint(new Random({ seed, purpose: "test" }), parseInto(forest, text), 0.9);
        const deeper = (cursor) => (forest.arity(cursor.node) > 0 ? cursor.toChild(0) : cursor);
        const grafted = (cursor) => cursor.graft(forest.addConstant(77));
        const together = list.map(placed).map(deeper).map(grafted);
        expect(together).toEqual(list.map((parent) => grafted(deeper(placed(parent)))));
        forest.release();
      }),
    );
  });

  it.each([false, true])("refuses a program that is too deep, and stays whole (compiled: %s)", (compiled) => {
    const forest = new Forest(mixedPrimitives);
    forest.own(1, compiled ? PLENTY : 0);
    const not = mixedPrimitives.functionNamed("not");
    let root = parseInto(forest, "x");
    for (let depth = 1; depth < 1023; depth++) root = forest.add(not, [root]);
    const cursor = new Cursor(forest).toRandomPoint(new Random({ seed: 1, purpose: "test" }), root, 0);
    expect(cursor.level).toBe(1022);
    expect(() => cursor.toChild(0)).toThrow("no child in slot 0");
    expect(() => forest.add(not, [root])).toThrow("too large to build");
    expect(() => cursor.graft(parseInto(forest, "(not 1)"))).toThrow("too large to build");
    expect(forest.depth(cursor.graft(parseInto(forest, "1")))).toBe(1023);
  });
});
