import fc from "fast-check";
import { expect, it } from "vitest";
import { readCell } from "../../../problems/table/cell.ts";

it("reads any run of digits exactly as Number does, with either decimal mark", () => {
  const spelling = fc.stringMatching(/^-?\d{1,10}(\.\d{1,12})?$/);
  fc.assert(
    fc.property(spelling, fc.constantFrom(".", ","), (text, mark) => {
      expect(readCell(text.replace(".", mark)).value).toBe(Number(text));
    }),
    { numRuns: 3000 },
  );
});

it.each([
  ["+1.5E3", 1500],
  [".5", 0.5],
  ["5.", 5],
  ["−2,5", -2.5],
  ["(2.5)", -2.5],
  ["2.5-", -2.5],
  ["1,234,567", 1234567],
  ["12,34,567.5", 1234567.5],
  ["1.234,5", 1234.5],
  ["1\u202f234,5", 1234.5],
  ["1'234.5", 1234.5],
  ["-$1,234.50", -1234.5],
  ["$ (7)", -7],
  ["12,5 €", 12.5],
  ["12.5%", 12.5],
])("reads %s as %d", (text, value) => {
  expect(readCell(text).value).toBe(value);
});

it.each(["", "NA", "n/a", "NaN", "null", "?", "#N/A", "-", "."])("takes %j as missing", (text) => {
  expect(readCell(text)).toBe("missing");
});

it.each(["0x10", "1e999", "inf", "1,23,4", "1,234,5", "1 2", "01.02.2024", "(-5)", "$5%", "<1", ",", "#DIV/0!"])(
  "makes no number of %s",
  (text) => {
    expect(readCell(text)).toBe("word");
  },
);
