import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { Forest } from "../../core/program/forest.ts";
import { pack, unpackPrograms } from "../../core/program/pack.ts";
import { parseInto } from "../../core/program/text/text-form.ts";
import { dimensionsOf, unitIn } from "../../fit/algebra/units.ts";
import { checkedFitOptions } from "../../fit/options.ts";
import { constrainedPrimitives } from "../../fit/search/space.ts";
import { startingFormulas } from "../../fit/search/start.ts";
import { Task } from "../../fit/task.ts";
import { ant, decodeTable, indented, koza1, Program, score, trainingData } from "../../index.ts";
import { parseSchema } from "../../metrics/measures/survey/schema.ts";
import { programTexts } from "../arbitraries.ts";
import { RICH } from "../problems/custom/rich-programs.ts";
import { workbook } from "../problems/table/workbook.ts";
import { damagedBytes, damagedData, damagedText } from "./damage.ts";

/** Pairs of a problem's number and a damaged form of some of its programs. */
function forEachProblem(damage) {
  const problems = [ant(), koza1(), ...RICH.map(([, problem]) => problem)];
  const inputs = problems.map(({ primitives }, number) => {
    const texts = fc.sample(programTexts(primitives, { maxDepth: 4 }), { seed: 1, numRuns: 4 });
    return fc.tuple(fc.constant(number), damage(texts, primitives));
  });
  return { problems, inputs: fc.oneof(...inputs) };
}

const TABLES = [
  "x,v [m/s],y\n1,2.5,3\n4,-5e3,6\n7,8,9\n1,,2\n",
  '\uFEFFsep=;\r\n"a ""b""";kind;y\r\n1.234,5;red;5%\r\n2,5;blue;6%\r\n3;"r\ned";7%\r\nTotal;;18%\r\n',
  "# made by hand\n# t y\n0.0  1.0\n0.5  2.0\n1.0  NaN\n1.5  4\n",
  "Report\n\nday\tok\tprice\n2024-01-02\tyes\t$1,200.50\n2024-01-03\tno\t(300)\n2024-01-04\tyes\t$7\n",
  "| a | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n",
];

async function readAsTable(bytes) {
  const table = await decodeTable(bytes);
  trainingData(table, { target: table.columns.at(-1).name });
}

export const textReaders = {
  programs() {
    const { problems, inputs } = forEachProblem(damagedText);
    function read([number, text]) {
      const { primitives } = problems[number];
      const program = Program.parse(primitives, text);
      if (String(Program.parse(primitives, indented(program))) !== String(program))
        throw new Error("it prints as another");
      // The typed problem's own code throws for a negative constant.
      if (!primitives.kinds.includes("word")) score(problems[number], program);
    }
    return { inputs, read };
  },

  schemas: () => ({
    inputs: damagedText(["(progn2 move _)", '(if-food-ahead _ (progn3 "left" _ right))']),
    read: (pattern) => parseSchema(ant().primitives, pattern),
  }),

  "packed programs"() {
    const { problems, inputs } = forEachProblem((texts, primitives) => {
      const forest = new Forest(primitives);
      const roots = texts.map((text) => parseInto(forest, text));
      return damagedData([pack(forest, roots)]).filter((words) => words instanceof Int32Array);
    });
    return { inputs, read: ([number, words]) => unpackPrograms(problems[number].primitives, words).map(String) };
  },

  formulas() {
    const column = (name) => ({ name, values: Float64Array.from({ length: 12 }, (_, row) => row + name.length) });
    const task = new Task({ inputs: ["x", "a b"].map(column), target: column("out") }, checkedFitOptions({ seed: 1 }));
    const primitives = constrainedPrimitives(task.functions, task.names, task.constraints(true));
    return {
      inputs: damagedText(['out = 2.5*x^2 - sqrt("a b")/(1e-3 + x)', "-exp(-x**0.5) + ln(pow(x, 3))"]),
      read: (text) => startingFormulas(task, primitives, [text]),
    };
  },

  units: () => ({
    inputs: damagedText(["v [kg*m/s^2]", "c (J/(kg K))", "m·s⁻²", "W m^(-1/2) µs-1"]),
    read(text) {
      if (!dimensionsOf([unitIn(text) ?? text])[0].every(Number.isFinite)) throw new Error("an exponent is no number");
    },
  }),

  trails: () => ({
    inputs: damagedText([".##.\n...#\n#..#\n", "6 4\r\n ###\r\n   #\r\n\r\n#"]),
    read: (trail) => score(ant({ trail, steps: 20 }), "(if-food-ahead move (progn2 left move))"),
  }),

  "text tables": () => ({
    inputs: fc.oneof(
      { arbitrary: damagedText(TABLES).map(strToU8), weight: 8 },
      damagedBytes(TABLES.flatMap((text) => [strToU8(text), gzipSync(text)])),
    ),
    read: readAsTable,
  }),

  workbooks() {
    const bytes = workbook({ one: { A1: "x", B1: "y", A2: 1.5, B2: true, A3: 2, B3: false }, two: { C9: "note" } });
    const files = unzipSync(bytes);
    const versions = Object.entries(files).map(([path, content]) => [
      path,
      fc.oneof(
        { arbitrary: fc.constant(content), weight: 2 },
        damagedText([strFromU8(content)]).map((xml) => strToU8(xml)),
      ),
    ]);
    const withDamagedFiles = fc
      .record(Object.fromEntries(versions))
      .map((damaged) => zipSync(damaged, { mtime: 1e12 }));
    return {
      inputs: fc.oneof(damagedBytes([zipSync(files, { mtime: 1e12 })]), withDamagedFiles, withDamagedFiles),
      read: readAsTable,
    };
  },
};
