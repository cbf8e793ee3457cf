import { z } from "zod";
import {
  cellCount,
  cellsOf,
  type Descriptors,
  descriptorFault,
  descriptorsSchema,
} from "../../../core/archive/descriptors.ts";
import { elitePlaces } from "../../../core/archive/elites.ts";
import { definePart } from "../../../core/parts/part.ts";
import { type Census, defineMeasure, type MeasuredRun } from "../../measure.ts";

/** The best fitness in each occupied cell, by ascending cell. */
interface Occupancy {
  readonly cells: Int32Array;
  readonly fitness: Float64Array;
  readonly capacity: number;
  readonly maximize: boolean;
}

function mergeOccupancies(a: Occupancy, b: Occupancy): Occupancy {
  const cells = new Int32Array(a.cells.length + b.cells.length);
  const fitness = new Float64Array(cells.length);
  const none = Number.POSITIVE_INFINITY;
  let length = 0;
  for (let inA = 0, inB = 0; inA < a.cells.length || inB < b.cells.length; length++) {
    const cell = Math.min(a.cells[inA] ?? none, b.cells[inB] ?? none);
    cells[length] = cell;
    fitness[length] = Math.min(
      a.cells[inA] === cell ? a.fitness[inA++] : none,
      b.cells[inB] === cell ? b.fitness[inB++] : none,
    );
  }
  return { ...a, cells: cells.slice(0, length), fitness: fitness.slice(0, length) };
}

function summarizeRun(census: Census, descriptors = census.descriptors ?? {}): Occupancy {
  const cells = cellsOf(census, descriptors);
  const places = elitePlaces(census, descriptors, cells);
  return {
    cells: Int32Array.from(places.map((place) => cells[place])),
    fitness: Float64Array.from(places.map((place) => census.fitness[place])),
    capacity: cellCount(descriptors),
    maximize: census.maximize ?? false,
  };
}

/** Shared by the measures of the model's own archive, which are then summarized once between them. */
const summarizeArchive = (census: Census): Occupancy => summarizeRun(census);

function overCells(own: Descriptors | undefined) {
  return {
    fault: ({ problem, descriptors }: MeasuredRun): string | undefined =>
      own ? descriptorFault(own, problem) : descriptors ? undefined : "needs mapElites(), or descriptors of its own",
    summarize: own ? (census: Census) => summarizeRun(census, own) : summarizeArchive,
    merge: mergeOccupancies,
  };
}

/** Cells to measure by, for any model. @default those of the run's archive */
const descriptors = descriptorsSchema.optional();

/** Mouret and Clune's share of the cells that hold a valid program. */
export const coverage = definePart({
  role: "measure",
  name: "coverage",
  description: "The share of an archive's cells that are filled",
  schema: z.strictObject({ descriptors }),
  create: ({ descriptors }) =>
    defineMeasure({
      name: "coverage",
      meaning: "The share of the cells that hold a program",
      ...overCells(descriptors),
      value: ({ cells, capacity }) => cells.length / capacity,
    }),
});

/** Pugh et al.'s QD-score: by how much each cell's best is better than `baseline`, added up. One that is worse adds 0. */
export const qdScore = definePart({
  role: "measure",
  name: "qdScore",
  description: "An archive's total quality",
  schema: z.strictObject({
    /** The fitness that is worth no more than an empty cell. @default 0, only where fitness is maximized */
    baseline: z.number({ error: "must be a finite number" }).optional(),
    descriptors,
  }),
  create({ baseline, descriptors }) {
    const cells = overCells(descriptors);
    const lacksBaseline =
      "needs a baseline where fitness is minimized: the worst that counts, as in qdScore({ baseline: 100 })";
    return defineMeasure({
      name: "qdScore",
      meaning: "By how much each cell's best beats the baseline, added up",
      ...cells,
      fault: (run) => cells.fault(run) ?? (baseline === undefined && !run.problem.maximize ? lacksBaseline : undefined),
      value({ fitness, maximize }) {
        const worthless = maximize ? 0 - (baseline ?? 0) : (baseline ?? 0);
        return fitness.reduce((sum, value) => sum + Math.max(worthless - value, 0), 0);
      },
    });
  },
});
