import { expect, it } from "vitest";
import { parseTable } from "../../../problems/table/parse-table.ts";
import { testData, trainingData } from "../../../problems/table/training-data.ts";

const train = (text, target, options) => trainingData(parseTable(text, "t.csv"), { target, ...options });
const valuesOf = (variables) => Object.fromEntries(variables.map(({ name, values }) => [name, [...values]]));

it("sets columns aside by name, and drops only rows that lack a number in use", () => {
  const text = `,site,day,g,blank,late,x,y
0,Oslo,2024-01-05,9.8,,1,1,10
1,,2024-01-06,,,1,2,20
2,Lima,2024-01-07,9.8,,2,NA,30
3,Rome,2024-01-08,9.8,,1,4,?
4,Bern,2024-01-09,9.8,,1,5,50`;
  expect(train(text, "y")).toEqual({
    inputs: [{ name: "x", values: Float64Array.of(1, 2, 5), source: { column: "x", cell: "G2" } }],
    target: { name: "y", values: Float64Array.of(10, 20, 50), source: { column: "y", cell: "H2" } },
    lines: Uint32Array.of(2, 3, 6),
    setAside: [
      { name: "column 1", reason: "row index" },
      { name: "site", reason: "text" },
      { name: "day", reason: "dates" },
      { name: "g", reason: "constant" },
      { name: "blank", reason: "empty" },
      { name: "late", reason: "constant" },
    ],
    droppedRows: 2,
  });
});

it.each(['""', "Unnamed: 0", "...1"])("takes a first column called %s for a row index", (name) => {
  const { setAside } = train(`${name},x,y\n"1",5,6\n"2",7,8`, "y");
  expect(setAside.map(({ reason }) => reason)).toEqual(["row index"]);
});

it("gives each category a column, or one to a pair, and drops no row for a blank", () => {
  const { inputs, target } = train("dose,sex,end\nNone,m,won\nlow,f,lost\nNA,m,won\n low,f,won\nNone,f,lost", "end");
  expect(valuesOf([...inputs, target])).toEqual({
    "dose=blank": [0, 0, 1, 0, 0],
    "dose=None": [1, 0, 0, 0, 1],
    "dose=low": [0, 1, 0, 1, 0],
    "sex=m": [1, 0, 1, 0, 0],
    "end=won": [1, 0, 1, 1, 0],
  });
});

it("tells a category that is called blank from an empty cell", () => {
  const { inputs } = train("vial,y\nblank,1\n,2\nblank,3\nfull,4\nfull,9", "y");
  expect(valuesOf(inputs)).toMatchObject({ "vial=": [0, 1, 0, 0, 0], "vial=blank": [1, 0, 1, 0, 0] });
});

it("weighs test rows as it weighs the training rows, if they have that column", () => {
  const data = train("x,w,y\n1,1,2\n2,3,5", "y", { weights: "w" });
  expect(testData(parseTable("y,W,x\n7,2,3\n8,,4"), data)).toMatchObject({
    inputs: [{ name: "x" }],
    weights: Float64Array.of(2),
  });
  expect(testData(parseTable("y,x\n7,3"), data).weights).toBeUndefined();
});

it("takes slips of letter case for one category, but not genotypes", () => {
  const { inputs } = train("metal,gene,y\nzinc,AA,1\nZinc.,aa,2\nzinc,AA,3\nTIN,aa,4\ntin,AA,9", "y");
  expect(valuesOf(inputs)).toEqual({ "metal=zinc": [1, 1, 1, 0, 0], "gene=aa": [0, 1, 0, 1, 0] });
});

it("reads test rows as it read the training rows, and knows no category that was only in dropped rows", () => {
  const data = train("c,y\na,1\nb,2\nd,\na,3\nb,5\nd,", "y");
  const { inputs, target } = testData(parseTable("y,c\n7,b\n,a"), data);
  expect(valuesOf([...inputs, target])).toEqual({ "c=a": [0], "c=b": [1], y: [7] });
  expect(() => testData(parseTable("y,c\n7,d"), data)).toThrow('"d" is not among the categories');
});

it.each([
  ["sample_id", [7, 7, 40], true],
  ["userId", [9, 2, 4], true],
  ["No.", [3, 1, 2], true],
  ["index", [1, 4, 9], false],
  ["Id", [0.1, 0.5, 2], false],
  ["acid", [1, 2, 3], false],
  ["atomic number", [1, 2, 3], false],
  ["s", [1, 2, 3], false],
])("takes %s with %j for an identifier: %s", (name, values, isIdentifier) => {
  const text = `${name},x,y\n${values.map((value, row) => [value, row * row, row]).join("\n")}`;
  expect(train(text, "y").setAside).toEqual(isIdentifier ? [{ name, reason: "identifier" }] : []);
  expect(train(text, "y", { columns: [name] }).inputs).toMatchObject([{ name }]);
  expect(train(text, "y", { ignore: ["x"] }).inputs).toMatchObject([{ name }]);
});

it("gives each column one role, and drops no row for a column that is ignored", () => {
  const text = "a,b,w,y\n1,,2,5\n2,oops,1,6\n3,4,,8";
  expect(train(text, "y", { ignore: ["B"], weights: "w" })).toMatchObject({
    inputs: [{ name: "a" }],
    weights: Float64Array.of(2, 1),
    droppedRows: 1,
  });
  expect(() => train(text, "y", { columns: ["a", "y"] })).toThrow('"y" cannot be both the target and an input');
  expect(() => train(text, "y", { ignore: ["c"] })).toThrow('no column "c"');
});

it("finds the target in another letter case or Unicode form, preferring the exact name", () => {
  expect(train("x,Größe\n1,2\n3,4", "GRÖSSE".normalize("NFD")).target.name).toBe("Größe");
  expect(train("t,T\n1,2\n3,4", "T").target.values).toEqual(Float64Array.of(2, 4));
});

it.each([
  ["x,y\n1,2\n3,4", undefined, 'name the target, the column to predict. Its columns are "x", "y".'],
  ["x,y\n1,2\n3,4", "z", 'no column "z". Its columns are "x", "y".'],
  ["ab,AB\n1,2\n3,4", "Ab", 'could mean "ab" or "AB"'],
  ["x,y\n1,2", "y", "only one row"],
  ["x,y\n1,a\n3,b", "y", "the column holds text"],
  ["x,y\n1,2\n3,2", "y", "never varies"],
  ["x,y\na,1\nb,2", "y", 'no column of numbers to predict "y" from. Set aside: "x" (text)'],
  ["x,y\n1,1\nten,2\n3,3", "y", 't.csv, line 3, column "x": "ten" is not a number'],
  ["x,y\n1,\n2,\n3,5\n,6\n,7\n,8", "y", 'fewer than two complete rows. Column "x" is missing in 3 of 6'],
  ["x,y\n1,2\n2,3\n3,5\n4,7\n5,11\n15,28", "y", "line 7: each number is the sum of those above it"],
])("refuses %j with target %s", (text, target, message) => {
  expect(() => train(text, target)).toThrow(message);
});
