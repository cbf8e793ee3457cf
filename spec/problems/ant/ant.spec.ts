import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createScorer, score } from "../../../core/evaluation/scorer.ts";
import { configurationOf } from "../../../core/parts/part.ts";
import { Forest } from "../../../core/program/forest.ts";
import { Program } from "../../../core/program/program.ts";
import { parseInto } from "../../../core/program/text/text-form.ts";
import { ant } from "../../../problems/ant/ant.ts";
import { SANTA_FE } from "../../../problems/ant/santa-fe.ts";
import { generationsOf, programTexts } from "../../arbitraries.ts";
import { pictures } from "./pictures.ts";

const KOZA = `(if-food-ahead move (progn3 left (progn2 (if-food-ahead move right) (progn2 right (progn2 left right)))
  (progn2 (if-food-ahead move left) move)))`;

/** For each pellet, row by row: 1 if the ant misses it. */
function plainErrors(program, picture, steps) {
  const grid = picture
    .trim()
    .split("\n")
    .map((row) => [...row]);
  const start = grid.flat();
  let [row, column, south, east] = [0, 0, 0, 1];
  const ahead = () => [(row + south + grid.length) % grid.length, (column + east + grid[0].length) % grid[0].length];
  const run = ({ name, children }) => {
    if (steps === 0) return;
    if (name === "if-food-ahead") return run(children[grid[ahead()[0]][ahead()[1]] === "#" ? 0 : 1]);
    if (children.length > 0) return children.forEach(run);
    steps--;
    if (name === "left") [south, east] = [-east, south];
    if (name === "right") [south, east] = [east, -south];
    if (name === "move") {
      [row, column] = ahead();
      grid[row][column] = ".";
    }
  };
  while (steps > 0) run(program);
  return grid.flat().flatMap((cell, index) => (start[index] === "#" ? [Number(cell === "#")] : []));
}

const plainSimulation = (...run) => plainErrors(...run).filter(Boolean).length;

describe("ant", () => {
  const { primitives } = ant();

  it("lists its primitives in the order that gives their codes", () => {
    expect(primitives.all.map(({ name }) => name).join(" ")).toBe("if-food-ahead progn2 progn3 left right move");
  });

  it("lets Koza's program eat all 89 pellets in exactly 545 steps, and 79 in 400", () => {
    expect(score(ant(), "left")).toBe(89);
    expect(score(ant({ steps: 545 }), KOZA)).toBe(0);
    expect(score(ant({ steps: 544 }), KOZA)).toBe(1);
    expect(score(ant(), KOZA)).toBe(10);
  });

  it("eats a pellet on the start cell only by coming back to it", () => {
    expect(score(ant({ trail: "#..", steps: 2 }), "move")).toBe(1);
    expect(score(ant({ trail: "#..", steps: 3 }), "move")).toBe(0);
  });

  it("agrees with a plain simulation on any trail and budget, whatever it has scored before", () => {
    const programs = fc.array(programTexts(primitives, { maxDepth: 5 }), { minLength: 1, maxLength: 30, size: "max" });
    fc.assert(
      fc.property(pictures, fc.integer({ min: 1, max: 300 }), programs, (trail, steps, texts) => {
        const forest = new Forest(primitives);
        const roots = Int32Array.from(texts, (text) => parseInto(forest, text));
        const expected = Program.detach(forest, roots).map((program) => plainSimulation(program, trail, steps));
        expect([...createScorer(ant({ trail, steps }), forest, 0)(roots).fitness]).toEqual(expected);
        const rows = ant({ trail, steps }).cases(forest, 0).errors(roots);
        expect(rows.map((row) => [...row])).toEqual(
          Program.detach(forest, roots).map((program) => plainErrors(program, trail, steps)),
        );
      }),
      { numRuns: 200 },
    );
  });

  it("agrees with it over many generations of two compacting forests that share the problem", () => {
    const problem = ant({ steps: 200 });
    const known = new Map();
    const plain = (program) => {
      const text = String(program);
      if (!known.has(text)) known.set(text, plainSimulation(program, SANTA_FE, 200));
      return known.get(text);
    };
    const other = generationsOf(problem, { seed: 2, size: 20, generations: 100, mutationRate: 0.05 });
    for (const population of generationsOf(problem, { size: 60, generations: 100 })) {
      for (const { forest, roots, fitness } of [population, other.next().value]) {
        const expected = Program.detach(forest, roots).map(plain);
        expect([...fitness]).toEqual(expected);
      }
    }
  });

  it("runs a program of the greatest depth", () => {
    const text = `${"(progn3 ".repeat(498)}(progn2 move left)${" (if-food-ahead move right) move)".repeat(498)}`;
    const program = Program.parse(primitives, text);
    expect(program.depth).toBe(500);
    expect(score(ant({ steps: 5000 }), program)).toBe(plainSimulation(program, SANTA_FE, 5000));
  });

  it("runs a program with more sites than the kernel had room for, and then a small one", () => {
    const full = (depth) =>
      depth === 0 ? "(progn3 move move left)" : `(progn2 ${full(depth - 1)} ${full(depth - 1)})`;
    const problem = ant({ steps: 20_000 });
    for (const text of [KOZA, `(progn3 ${full(11)} right ${KOZA})`, KOZA]) {
      const program = Program.parse(primitives, text);
      expect(score(problem, program)).toBe(plainSimulation(program, SANTA_FE, 20_000));
    }
  });

  it("is rebuilt from its description as plain data", () => {
    const { options } = JSON.parse(JSON.stringify(configurationOf(ant({ trail: ".###", steps: 2 }))));
    expect(score(ant(options), "move")).toBe(1);
  });

  it("refuses bad options", () => {
    expect(() => ant({ steps: 0 })).toThrow("ant: steps must be a whole number from 1 to 1,000,000, not 0");
    expect(() => ant({ trail: 7 })).toThrow("ant: trail must be the text of a trail, not 7");
    expect(() => ant({ trail: "#x" })).toThrow("trail, line 1, column 2");
  });
});
