import { type CurvePortrait, type Point, planted } from "../../core/portrait.ts";
import type { Program } from "../../core/program/program.ts";
import type { RegressionPrimitives } from "./primitives.ts";
import { type Dataset, outputsOf } from "./run-tape.ts";

const MOST_ROWS = 300;
const CURVE_POINTS = 200;
const DIGITS = 6;

/** With one input, the program's curve through the data. With more, its answers against the right ones. */
export function regressionPortrait(
  program: Program,
  name: string,
  primitives: RegressionPrimitives,
  dataset: Dataset,
): CurvePortrait {
  const { forest, roots } = planted(primitives, program);
  const answers = (inputs: Float64Array[]): Float64Array => outputsOf(forest, primitives, roots, inputs)[0];
  const rows = dataset.target.length;
  const sample = (column: Float64Array): Float64Array =>
    spaced(0, rows - 1, Math.min(rows, MOST_ROWS)).map((row) => column[Math.round(row)]);
  const [target, ...inputs] = [dataset.target, ...dataset.inputs].map(sample);
  const data = rows > MOST_ROWS ? `${MOST_ROWS} of the ${rows} rows` : "the data";

  if (inputs.length > 1) {
    const ends = Float64Array.of(Math.min(...target), Math.max(...target));
    return {
      kind: "curve",
      caption: `Its answers for ${data}. A perfect fit lies on the line.`,
      xLabel: name,
      yLabel: "predicted",
      points: paired(target, answers(inputs)),
      line: paired(ends, ends),
    };
  }
  const along = spaced(Math.min(...inputs[0]), Math.max(...inputs[0]), CURVE_POINTS);
  return {
    kind: "curve",
    caption: `The program's curve against ${data}.`,
    xLabel: primitives.all[primitives.firstInput].name,
    yLabel: name,
    points: paired(inputs[0], target),
    line: paired(along, answers([along])),
  };
}

function spaced(first: number, last: number, count: number): Float64Array {
  return Float64Array.from({ length: count }, (_, index) => first + ((last - first) * index) / Math.max(1, count - 1));
}

/** Short numbers, unless rounding would hide how an axis such as a timestamp varies. */
function paired(xs: Float64Array, ys: Float64Array): Point[] {
  const [shortXs, shortYs] = [xs, ys].map((values) => {
    const finite = values.filter(Number.isFinite);
    const tolerance = (Math.max(...finite) - Math.min(...finite)) / 10_000;
    return values.map((value) => {
      const short = Number(value.toPrecision(DIGITS));
      return Math.abs(short - value) <= tolerance ? short : value;
    });
  });
  return Array.from(shortXs, (x, index) => [x, shortYs[index]]);
}
