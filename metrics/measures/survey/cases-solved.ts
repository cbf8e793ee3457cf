import { z } from "zod";
import { definePart } from "../../../core/parts/part.ts";
import { tolerance } from "../../../core/selection/tolerance.ts";
import { defineMeasure } from "../../measure.ts";

/** McKay's cases on which at least one individual's error is within `tolerance` (default 0). */
export const casesSolved = definePart({
  role: "measure",
  name: "casesSolved",
  description: "Cases that some individual solves",
  schema: z.strictObject({ tolerance }),
  create: ({ tolerance }) =>
    defineMeasure({
      name: "casesSolved",
      meaning: "How many cases at least one individual solves",
      needs: ["cases"],
      summarize({ roots, cases }) {
        const rows = cases.errors(roots);
        const solved = new Uint8Array(rows[0].length);
        for (const row of new Set(rows)) {
          for (let index = 0; index < row.length; index++) solved[index] |= Number(row[index] <= tolerance);
        }
        return solved;
      },
      merge: (a, b) => a.map((solved, index) => solved | b[index]),
      value: (solved) => solved.reduce((count, one) => count + one, 0),
    }),
});
