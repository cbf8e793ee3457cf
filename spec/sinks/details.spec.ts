import fc from "fast-check";
import { lastValueFrom, toArray } from "rxjs";
import {
  ant,
  cellular,
  defineProblem,
  evolve,
  islands,
  koza1,
  logOf,
  mapElites,
  multiplexer,
  Program,
  panmictic,
  parity,
  regression,
  score,
} from "skerry";
import { describe, expect, test, vi } from "vitest";
import { decodeLayer } from "../../sinks/log/heat-layer.ts";
import { PortraitSampler } from "../../sinks/log/portrait-sampler.ts";
import { programTexts } from "../arbitraries.ts";

const logged = (run, details = true) => lastValueFrom(logOf(run, { details }).pipe(toArray()));
const ofType = (log, type) => log.filter((event) => event.type === type);
const portray = (problem, text) => problem.portray(Program.parse(problem.primitives, text), 1);

describe("a log with details", () => {
  const grid = {
    problem: ant(),
    preset: "folino",
    model: cellular({ grid: [9, 7], blocks: 3 }),
    generations: 12,
    seed: 1,
  };

  test.each([1, 2])("has the same generations, and a picture of each (%i threads)", async (threads) => {
    const run = evolve({ ...grid, threads });
    const [log, plain] = await Promise.all([logged(run), logged(evolve({ ...grid, threads: 1 }), false)]);
    expect(ofType(log, "generation")).toEqual(ofType(plain, "generation"));
    expect(new Set(plain.map(({ type }) => type))).toEqual(
      new Set(["start", "placement", "best", "generation", "result"]),
    );

    const pictures = ofType(log, "grids");
    expect(pictures.map(({ generation }) => generation)).toEqual([...Array(13).keys()]);
    const { generation, fitness } = pictures.at(-1);
    expect(generation).toBe(12);
    expect(Array.from(decodeLayer(fitness), (level) => fitness.levels[level])).toEqual(
      (await run.result).population().map((individual) => individual.fitness),
    );
    expect(ofType(log, "portrait").at(-1).portrait.missed).toHaveLength(log.at(-1).best.fitness);
  });

  test("pictures the generation at which a large grid is aborted", async () => {
    const model = cellular({ grid: [101, 100] });
    const small = { problem: parity({ bits: 7 }), initialDepth: [1, 2], maxDepth: 2, measures: [], threads: 1 };
    const run = evolve({ ...grid, ...small, model });
    const log = logged(run);
    run.generations$.subscribe(({ generation }) => generation === 9 && run.abort());
    expect(ofType(await log, "grids").at(-1).generation).toBe(9);
  });

  test("pictures an archive and a front over all islands as the result has them", async () => {
    const problem = defineProblem({
      terminals: { one: () => 1 },
      functions: { plus: (a, b) => a + b },
      objectives: { reach: "maximize", sum: "minimize" },
      simulate: (run) => ({ reach: Math.min(9, run()), sum: run() }),
    });
    const descriptors = {
      sum: { range: [0, 12], bins: 3 },
      depth: { range: [0, 6], bins: 2 },
      size: { range: [0, 20], bins: 4 },
    };
    const model = islands({ count: 2, each: { model: mapElites({ descriptors }) } });
    const log = await logged(evolve({ problem, model, population: 20, generations: 4, seed: 1, threads: 1 }));
    const { archive, paretoFront } = log.at(-1);
    const [picture, front] = ["archive", "front"].map((type) => ofType(log, type).at(-1));
    const bestIn = (x, y) =>
      Math.max(...archive.filter(({ cell }) => cell[0] === x && cell[1] === y).map(({ fitness }) => fitness));
    const squares = Array.from(
      decodeLayer(picture.fitness),
      (level) => picture.fitness.levels[level] ?? Number.NEGATIVE_INFINITY,
    );
    expect(squares).toEqual([1, 0].flatMap((y) => [0, 1, 2].map((x) => bestIn(x, y))));
    expect(picture.occupied).toBe(archive.length);
    expect(front.points).toEqual(paretoFront.map(({ objectives }) => [objectives.reach, objectives.sum]).reverse());
  });

  test("portrays the result's program if that is not the last best", () => {
    const problem = ant();
    const sampler = new PortraitSampler(problem, 1);
    const [found, shortened] = ["(progn2 move move)", "move"];
    sampler.before({ type: "best", run: 0, generation: 2, program: found });
    const [{ generation, portrait }] = sampler.before({
      type: "result",
      run: 0,
      generation: 5,
      best: { program: shortened },
    });
    expect([generation, portrait]).toEqual([5, portray(problem, shortened)]);
  });

  test("portrays every best, however long the first portrait takes", async () => {
    let now = 0;
    vi.spyOn(performance, "now").mockImplementation(() => now);
    const { portray, ...problem } = ant();
    const slowAtFirst = (program, seed) => {
      now ||= 60_000;
      return portray(program, seed);
    };
    const log = await logged(
      evolve({ ...grid, problem: { ...problem, portray: slowAtFirst }, generations: 10, threads: 1 }),
    );
    const [portrayed, found] = ["portrait", "best"].map((type) =>
      ofType(log, type).map(({ generation }) => generation),
    );
    expect(portrayed).toEqual(found);
    expect(found.length).toBeGreaterThan(2);
  });

  test("portrays a user's problem by its cases, and outlives a portrait that throws", async () => {
    const { portray: _, ...problem } = parity({ bits: 4 });
    const settings = { preset: "folino", model: panmictic(), population: 20, generations: 5, threads: 1 };
    const log = await logged(evolve({ ...settings, problem }));
    expect(ofType(log, "portrait").at(-1).portrait.caption).toBe(`It misses ${log.at(-1).best.fitness} of 16 cases.`);

    const broken = await logged(evolve({ ...settings, problem: { ...problem, portray: () => JSON.parse("?") } }));
    expect(ofType(broken, "notice")).toEqual([
      expect.objectContaining({ message: expect.stringMatching(/portrayed/) }),
    ]);
    expect(broken.at(-1).type).toBe("result");
  });

  test.each([
    [{ kind: "curve", caption: "", xLabel: "", yLabel: "", line: [] }, '"points"'],
    [{ kind: "cases", errors: [0], casesPerSquare: 1 }, '"caption"'],
    [{ kind: "cases", caption: "", errors: Array(20_001).fill(0), casesPerSquare: 1 }, '"errors"'],
    [{ kind: "cases", caption: "", errors: [0n], casesPerSquare: 1 }, "BigInt"],
  ])("has a notice in place of a portrait that no reader could use (%#)", async (portrait, cause) => {
    const problem = { ...parity({ bits: 4 }), portray: () => portrait };
    const log = await logged(evolve({ problem, preset: "folino", population: 20, generations: 1, threads: 1 }));
    expect(ofType(log, "portrait")).toEqual([]);
    expect(ofType(log, "notice")).toMatchObject([{ message: expect.stringContaining(cause) }]);
  });
});

describe("portraits", () => {
  test("the ant's walk misses what its fitness says, and goes cell by cell over what it found", () => {
    const problems = fc.constantFrom(ant(), ant({ steps: 30, trail: "##..#\n.#.##\n#...#" }));
    fc.assert(
      fc.property(problems, programTexts(ant().primitives), (problem, text) => {
        const { path, found, missed } = portray(problem, text);
        expect(missed).toHaveLength(score(problem, text));
        expect(found.every((cell) => path.includes(cell, 1))).toBe(true);
        expect(missed.some((cell) => path.includes(cell, 1))).toBe(false);
      }),
    );
  });

  test("a truth table marks its wrong rows, numbered by their inputs", () => {
    const { errors, inputs } = portray(multiplexer({ addressBits: 1 }), "d0");
    expect(inputs).toEqual(["a0", "d0", "d1"]);
    expect(errors).toEqual([0, 0, 0, 0, 0, 1, 1, 0]);
    expect(portray(parity({ bits: 16 }), "d0")).toMatchObject({ casesPerSquare: 32, errors: Array(2048).fill(0.5) });
  });

  test("a regression shows its curve, or with several inputs its answers against the truth", () => {
    const { points, line } = portray(koza1(), "(* x x)");
    expect(points).toHaveLength(20);
    for (const [x, y] of line) expect(y).toBeCloseTo(x * x, 4);

    const column = (name, at) => ({ name, values: Float64Array.from({ length: 5000 }, (_, row) => at(row)) });
    const [a, b, y] = [column("a", (row) => row), column("b", () => 2), column("y", (row) => row + 1)];
    const table = portray(regression({ inputs: [a, b], target: y }), "(* a b)");
    expect([table.points.length, table.points[0], table.points.at(-1)]).toEqual([300, [1, 0], [5000, 9998]]);
  });
});
