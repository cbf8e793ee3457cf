import { createHash } from "node:crypto";

/** JSON has no NaN or infinities, and they must stay apart. */
const figure = (value) => (Number.isFinite(value) ? value + 0 : String(value));

/** Field by field, so that events may gain fields. */
export const figuresOf = ({ generation, best, meanSize, evaluations, measures }) => ({
  generation,
  best: figure(best),
  meanSize,
  evaluations,
  measures: Object.fromEntries(Object.entries(measures).map(([name, value]) => [name, figure(value)])),
});

/** What is pinned of a run. `program` is that of the last `best` event, if there was one. */
export async function outcomeOf(run) {
  const generations = [];
  let program: string | undefined;
  run.events$.subscribe((event) => {
    if (event.type === "generation") generations.push(figuresOf(event));
    if (event.type === "best") program = String(event.program);
  });
  const result = await run.result;
  const population = result.population().map((one) => `${one.deme} ${one.index} ${one.fitness} ${one.program}`);
  return {
    ending: result.ending,
    fitness: figure(result.best.fitness),
    program,
    population: createHash("sha256").update(population.join("\n")).digest("hex"),
    generations,
  };
}

/** The rows of a CSV text that has no line break within a cell, by column. */
export function rowsOf(text) {
  const cellsOf = (line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/);
  const [names, ...rows] = text.trim().split(/\r?\n/).map(cellsOf);
  const read = (cell) => (cell === "" || Number.isNaN(Number(cell)) ? cell : Number(cell));
  return rows.map((cells) => Object.fromEntries(cells.map((cell, column) => [names[column], read(cell)])));
}

/** `found`, with each figure that takes a logarithm replaced by the pinned one if they agree to 1e-12 of it. */
export function forgivingLogarithms(found, pinned, name = "") {
  if (typeof found === "number" && /entropy|freeEnergy/i.test(name))
    return Math.abs(found - pinned) <= 1e-12 * Math.abs(pinned) ? pinned : found;
  if (typeof found !== "object" || found === null) return found;
  if (Array.isArray(found)) return found.map((inner, index) => forgivingLogarithms(inner, pinned?.[index]));
  return Object.fromEntries(
    Object.entries(found).map(([key, inner]) => [key, forgivingLogarithms(inner, pinned?.[key], key)]),
  );
}
