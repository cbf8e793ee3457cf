// The definitions written naively over `Program` trees, as references for the forest's fast paths.
import { PrimitiveSet } from "../core/program/primitives.ts";

export const mixedPrimitives = new PrimitiveSet([
  { name: "not", arity: 1 },
  { name: "+", arity: 2 },
  { name: "if", arity: 3 },
  { name: "x", arity: 0 },
  { name: 'an "awkward" (name)', arity: 0 },
  { name: "1", arity: 0 },
  { name: "constant", arity: 0, draw: (random) => random.int(4) / 2 },
]);

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const nodesOf = (tree) => [tree, ...tree.children.flatMap(nodesOf)];
export const depthOf = (tree) => 1 + Math.max(0, ...tree.children.map(depthOf));

const labelsDiffer = (a, b) => Number(!a || !b || a.name !== b.name || !Object.is(a.value, b.value));

const childPairs = (a, b) =>
  Array.from({ length: Math.max(a?.children.length ?? 0, b?.children.length ?? 0) }, (_, slot) => [
    a?.children[slot],
    b?.children[slot],
  ]);

function overlapDifferences(a, b) {
  return a && b ? labelsDiffer(a, b) + sum(childPairs(a, b).map(([x, y]) => overlapDifferences(x, y))) : 0;
}

export const plainEditDistance1 = (a, b) => overlapDifferences(a, b) / Math.min(nodesOf(a).length, nodesOf(b).length);

export const plainEditDistance2 = (a, b) =>
  labelsDiffer(a, b) + sum(childPairs(a, b).map(([x, y]) => plainEditDistance2(x, y))) / 2;

/** With `b` undefined, the distance to the empty tree. */
export function plainEkartNemeth(primitives, a, b, { k = 2, z = 1 } = {}) {
  const code = (tree) => (tree ? primitives.all.findIndex(({ name }) => name === tree.name) + 1 : 0);
  const below = sum(childPairs(a, b).map(([x, y]) => plainEkartNemeth(primitives, x, y, { k, z })));
  return Math.abs(code(a) - code(b)) ** z + below / k;
}

function plainEntropy(values, logBase) {
  const shares = [...new Set(values)].map((value) => values.filter((other) => other === value).length / values.length);
  return 0 - sum(shares.map((share) => share * Math.log(share))) / Math.log(logBase);
}

function plainSd(values) {
  const valid = values.filter(Number.isFinite);
  const mean = sum(valid) / valid.length;
  return Math.sqrt(sum(valid.map((value) => (value - mean) ** 2)) / valid.length);
}

function plainTransitions(values, { width, height, neighborhood }) {
  const differs = values.flatMap((value, cell) =>
    plainNeighbors({ width, height, neighborhood }, cell).map((neighbor) => Number(values[neighbor] !== value)),
  );
  return sum(differs) / differs.length;
}

export function plainNeighbors({ width, height, neighborhood }, cell) {
  const apart = (a, b, side) => Math.min(Math.abs(a - b), side - Math.abs(a - b));
  return Array.from({ length: width * height }, (_, other) => other).filter((other) => {
    const across = apart(cell % width, other % width, width);
    const along = apart(Math.floor(cell / width), Math.floor(other / width), height);
    return (neighborhood === "moore" ? Math.max(across, along) : across + along) === 1;
  });
}

/** The papers' measures of `individuals`, each a `{ program, fitness }`. */
export function plainMeasures(primitives, individuals, best, { logBase = Math.E, grid } = {}) {
  const programs = individuals.map(({ program }) => program);
  const fitness = individuals.map((individual) => individual.fitness);
  const origins = programs.map((program) => plainEkartNemeth(primitives, program, undefined));
  const triple = (tree) => {
    const terminals = nodesOf(tree).filter(({ children }) => children.length === 0).length;
    return `${terminals} ${nodesOf(tree).length - terminals} ${depthOf(tree)}`;
  };
  return {
    genotypes: new Set(programs.map(String)).size,
    phenotypes: new Set(fitness).size,
    pseudoIsomorphs: new Set(programs.map(triple)).size,
    phenotypicEntropy: plainEntropy(fitness, logBase),
    phenotypicSd: plainSd(fitness),
    genotypicEntropy: plainEntropy(origins, logBase),
    genotypicSd: plainSd(origins),
    editDistance1: sum(programs.map((program) => plainEditDistance1(program, best))) / programs.length,
    editDistance2: sum(programs.map((program) => plainEditDistance2(program, best))) / programs.length,
    ...(grid && {
      phenotypicTransitions: plainTransitions(fitness, grid),
      genotypicTransitions: plainTransitions(origins, grid),
    }),
  };
}
