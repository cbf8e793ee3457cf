// The survey's measures, written naively over `Program` trees.
import { nodesOf, plainEditDistance1, sum } from "../../plain-trees.ts";

const mean = (numbers) => sum(numbers) / numbers.length;
const pairsOf = (items) => items.flatMap((a, index) => items.slice(0, index).map((b) => [a, b]));
const shapeOf = (tree) => `(${tree.children.map(shapeOf).sort().join("")})`;

export function countsOf(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function meanCorrelation(signatures) {
  const centred = signatures
    .filter((signature) => new Set(signature).size > 1 && signature.every(Number.isFinite))
    .map((signature) => signature.map((value) => value - mean(signature)));
  const dot = (a, b) => sum(a.map((value, index) => value * b[index]));
  return mean(pairsOf(centred).map(([a, b]) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))));
}

/** Each individual is a `{ program, fitness, errors }`. */
export function plainSurvey(primitives, individuals) {
  const programs = individuals.map(({ program }) => program);
  const valid = individuals.filter(({ fitness }) => Number.isFinite(fitness));
  const subtrees = programs.flatMap(nodesOf);
  const branches = subtrees.filter(({ children }) => children.length > 0);
  const classShares = [...countsOf(individuals.map(({ fitness }) => fitness)).values()].map((n) => n / programs.length);
  const uses = (tree) => primitives.all.map(({ name }) => nodesOf(tree).filter((node) => node.name === name).length);
  const cases = [...individuals[0].errors.keys()];
  return {
    variety: new Set(programs.map(String)).size / programs.length,
    subtreeVariety: new Set(subtrees.map(String)).size / subtrees.length,
    commonestSubtreeShare: Math.max(0, ...countsOf(branches.map(String)).values()) / branches.length,
    isomorphs: new Set(programs.map(shapeOf)).size,
    pairwiseDistance: mean(pairsOf(programs).map(([a, b]) => plainEditDistance1(a, b) ** 2)),
    behaviorCorrelation: meanCorrelation(valid.map(({ errors }) => errors)),
    frequencyCorrelation: meanCorrelation(programs.map(uses)),
    freeEnergy: mean(valid.map(({ fitness }) => fitness)) + sum(classShares.map((share) => share * Math.log(share))),
    casesSolved: cases.filter((index) => individuals.some(({ errors }) => errors[index] === 0)).length,
  };
}
