import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { InputError } from "../../../core/input-error.ts";
import { readTable } from "../../../platform/node/read-table.ts";
import { parseTable } from "../../../problems/table/parse-table.ts";
import { columnNamed, numbersOf, tableLimits } from "../../../problems/table/table.ts";

const contents = (table) =>
  table.columns.map((column) => [column.name, column.kind === "numbers" ? [...column.values] : column.kind]);
const read = (text) => Object.fromEntries(contents(parseTable(text)));
const column = (text, name) => [...numbersOf(columnNamed(parseTable(text, "t.csv"), name))];

describe("a table in any dialect", () => {
  const dialects = fc.record({
    separator: fc.constantFrom(",", ";", "\t", "|"),
    mark: fc.constantFrom(".", ","),
    grouped: fc.boolean(),
    minus: fc.constantFrom("-", "−"),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
    start: fc.constantFrom("", "\uFEFF"),
    above: fc.constantFrom([], ["Trial results"], ["Trial of 3 May, by the lab", ""], ["# one", "# two"]),
    below: fc.constantFrom([], [""], ["", "Source: our own survey"]),
    declared: fc.boolean(),
    quoteAll: fc.boolean(),
    padding: fc.constantFrom("", " "),
    trailing: fc.boolean(),
  });
  const names = fc.constantFrom("x", "N", "temp_%", "größe (m²)", 'the "best"', "a, b", "c; d", "€/kg", "__proto__");
  const numbers = fc.oneof(fc.integer({ min: -1e9, max: 1e9 }), fc.integer({ min: -999, max: 999 }));
  const tables = fc.uniqueArray(names, { minLength: 2, maxLength: 5 }).chain((header) => {
    const row = fc.array(fc.option(numbers, { freq: 8 }), { minLength: header.length, maxLength: header.length });
    const full = fc.array(numbers, { minLength: header.length, maxLength: header.length });
    const label = fc.constantFrom("Oslo", "Paris, Texas", "two\nlines", "a;b|c");
    return fc.record({ header: fc.constant(header), rows: fc.array(row, { maxLength: 8 }), full, label });
  });

  const formatIn = (locale) =>
    [false, true].map((useGrouping) => new Intl.NumberFormat(locale, { useGrouping, minimumFractionDigits: 2 }));
  const formats = { ".": formatIn("en"), ",": formatIn("de") };

  function write(header, rows, { separator, mark, grouped, minus, padding, ...dialect }) {
    const spell = (hundredths) => formats[mark][Number(grouped)].format(hundredths / 100).replace("-", minus);
    const cell = (value) => {
      const text = typeof value === "number" ? spell(value) : (value ?? "");
      const quoted = dialect.quoteAll || text.includes(separator) || /["\n]/.test(text);
      return quoted ? `"${text.replaceAll('"', '""')}"` : padding + text + padding;
    };
    const lines = [header, ...rows].map((row) => row.map(cell).join(separator) + (dialect.trailing ? separator : ""));
    const declaration = dialect.declared ? [`sep=${separator}`] : [];
    return dialect.start + [...declaration, ...dialect.above, ...lines, ...dialect.below].join(dialect.lineEnd);
  }

  it("reads back the same", () => {
    fc.assert(
      fc.property(tables, dialects, ({ header, rows, full, label }, dialect) => {
        const all = [...rows, full];
        const labelled = all.map((row) => [label, ...row]);
        expect(contents(parseTable(write(["place", ...header], labelled, dialect)))).toEqual([
          ["place", "text"],
          ...header.map((name, at) => [name, all.map((row) => (row[at] === null ? Number.NaN : row[at] / 100))]),
        ]);
      }),
      { numRuns: 200 },
    );
  });

  it.each([
    ["a padded title", "Results,\n,\nx,y\n1,2\n3,4"],
    ["a title as wide as the table", "Results, final\n\nx,y\n1,2\n3,4"],
    ["export details", "Year,2024\nBy,lab\n\nx,y\n1,2\n3,4"],
    ["a comment as wide as the table", "# one, two\nx,y\n1,2\n# half way\n3,4"],
    ["rows of separators", "x,y\n1,2\n,\n3,4\n,,,"],
    ["a repeated header", "x,y\n1,2\nx,y\n3,4"],
    ["units in brackets", "x,y\n[m],(kg)\n1,2\n3,4"],
    ["dashes for units", "x,y\n-,$\n1,2\n3,4"],
    ["totals and a footnote", "x,y\n1,2\n3,4\nTotal,6\nMean,3\n* rounded,"],
    ["an empty margin", ",x,y\n,1,2\n,3,4"],
    ["pipes at both ends", "| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |"],
    ["runs of spaces", "  x   y\n  1   2\n# half way\n  3 \t 4\n"],
    ["NumPy's header", "# made today\n# x y\n1.0e+00 2.0e+00\n3.0e+00 4.0e+00"],
    ["NumPy's header and commas", "# x,y\n1,2\n3,4"],
    ["spaces and decimal commas", "x y\n1,0 2,0\n3,0 4,0"],
    ["spaces before quotes", '"x", "y"\n"1", "2"\n"3", "4"'],
  ])("is the same with %s", (_, text) => {
    expect(read(text)).toEqual({ x: [1, 3], y: [2, 4] });
  });

  it("tells one column with decimal commas from two columns", () => {
    expect(read("x\n1,5\n2,5")).toEqual({ x: [1.5, 2.5] });
    expect(read("x,y\n1,5\n2,5")).toEqual({ x: [1, 2], y: [5, 5] });
  });

  it("takes R's row names for a column without a name", () => {
    expect(read('"x" "y"\n"Mazda RX4" 1 2\n"Valiant" 3 4')).toEqual({ "column 1": "text", x: [1, 3], y: [2, 4] });
    expect(read('"x","y"\n"7",1,2\n"9",3,4')).toEqual({ "column 1": [7, 9], x: [1, 3], y: [2, 4] });
  });

  it("parts numbers that may be thousands at their spaces, except in a .csv file", () => {
    expect(column("net pay\n1 200\n2 300", "net pay")).toEqual([1200, 2300]);
    expect(read("#t T\n1 273\n2 280")).toEqual({ t: [1, 2], T: [273, 280] });
  });

  it("may have no header", () => {
    for (const text of ["1,2\n1,2\n3,4", "# a note\n1 2\n1 2\n3 4"])
      expect(contents(parseTable(text, "t", { header: false }))).toEqual([
        ["x1", [1, 1, 3]],
        ["x2", [2, 2, 4]],
      ]);
  });

  it("reads percentages as shares, and yes and no as 1 and 0", () => {
    expect(read("p,a,b\n0.7%,True,no\n0,FALSE,YES\n150 %,NA,1")).toEqual({
      p: [0.007, 0, 1.5],
      a: [1, 0, NaN],
      b: [0, 1, 1],
    });
  });

  it("takes a row called Total for data unless it holds a sum or has a gap", () => {
    const firms = "firm,x,y\nBP,1,9\nEni,2,5\n";
    expect(column(`${firms}Total,7,6`, "y")).toEqual([9, 5, 6]);
    expect(column(`${firms}Total,7,6\nShell,4,4`, "y")).toEqual([9, 5, 6, 4]);
    for (const total of ["Total,3,6", "Total,,6"]) expect(column(firms + total, "y")).toEqual([9, 5]);
    expect(column('firm,y\nBP,900.5\nEni,"1,200"\nTotal,"2,100.5"', "y")).toEqual([900.5, 1200]);
  });

  it("keeps a last row whose label only sounds like a footer", () => {
    expect(column("grade,y\ngood,9\npoor,5\naverage,6", "y")).toEqual([9, 5, 6]);
    expect(column("grade,y\ngood,9\npoor,5\naverage,7", "y")).toEqual([9, 5]);
    expect(column("name,y\nAda,1\nBo,", "y")).toEqual([1, Number.NaN]);
  });

  it("knows the line of every row", () => {
    const table = parseTable('Title\r\n\r\nname,y\r\n"a\r\nb",1\r\n\r\nc,2\r\nTotal,3\r\n');
    expect([[...table.lines], table.footerLines]).toEqual([[4, 7], [8]]);
  });
});

describe("a number such as 1,234", () => {
  it.each([
    ["x;y\n1,234;1\n0,5;2", 1.234],
    ["x;y\n1,234;1\n5;2,5", 1.234],
    ["x;y\n1.234;1\n5;2,5", 1234],
    ['x,y\n"1,234",1\n5,2.5', 1234],
    ['x,y\n"1,234",1\n"1,000,000",2', 1234],
    ["x,y\n1.234,1\n5,2", 1.234],
  ])("is settled by the rest of %j", (text, value) => {
    expect(column(text, "x")[0]).toBe(value);
  });

  it.each(['x,y\n"1,234",1', "x;y\n1.234;1", "x\ty\n1,234\t1", "x;y;z\n1.234;0.5;0,5", 'x,y\n1.234,1\n"1,2",2'])(
    "is refused in %j",
    (text) => {
      expect(() => column(text, "x")).toThrow(/t.csv, line 2, column "x": "1[.,]234" is ambiguous.*1234/);
    },
  );
});

describe("a column's problem", () => {
  it.each([
    ["x;y\n1;1\noops;2\n3;3", 'line 3, column "x": "oops" is not a number. Correct it'],
    ["x;y\noops;1\n2;2\n3;3", 'line 2, column "x": "oops" is not a number'],
    ["x;y\n1;1\n2;2\noops;3", 'line 4, column "x": "oops" is not a number'],
    ["x;y\n1.5;1\n2,5;2\n3;3", 'line 3, column "x": "2,5" differs in its decimal mark from "1.5" on line 2'],
    ["x;y\n5%;1\n0.1;2\n3%;3", 'line 3, column "x": "0.1" differs in its unit from "5%"'],
    ["x;y\n1.2.2024;1\n2.2.2024;2\n;3", "the column holds dates"],
    ["x;y\n;1\n;2\nNA;3", 'column "x" is empty'],
  ])("in %j is raised only when the column is used", (text, message) => {
    expect(column(text, "y")).toEqual([1, 2, 3]);
    expect(() => column(text, "x")).toThrow(message);
  });
});

describe("a table that cannot be read", () => {
  it.each([
    ["", "t.csv is empty"],
    [" \n;;\n", "t.csv is empty"],
    ["x,y\n", "no rows under the header"],
    ["1,2\n3,4", /line 1: "1,2" looks like data/],
    ["1,5;2,5\n3,5;4,5", /line 1: .* looks like data/],
    ["x,y\nm,kg\n1,2\n3,4", /line 2, column "x": "m" .* lines 1 and 2 both look like headers/],
    ["x,y,x\n1,2,3", 'columns 1 and 3 are both named "x"'],
    ["x,y\n1,2\n3,4,5\n6,7", /line 3: .* has 2 columns, but this row has 3, ending in "5"/],
    ["x,y\n1,5,2,5\n3,5,4,5", /line 2: .* has 2 columns, but this row has 4/],
    ["x,y,z\n1,2,3\n4,5", /line 3: .* stops before column "z"/],
    ['x,y\n1,2\n3,"4\n5,6', "line 3: a quoted cell is not closed"],
    ["name,y\na,1\nSubtotal,1\nb,2", 'line 3: "Subtotal" marks totals amid the data'],
    ["x\0,\0y\0", "not UTF-8 text"],
  ])("%j is refused with its cause", (text, message) => {
    expect(() => parseTable(text, "t.csv")).toThrow(InputError);
    expect(() => parseTable(text, "t.csv")).toThrow(message);
  });

  it("is refused past the limits", () => {
    const wide = Array.from({ length: tableLimits.columns + 1 }, (_, at) => at);
    expect(() => parseTable(`c${wide.join(",c")}\n${wide}`)).toThrow("more than 2,000 columns");
    expect(() => parseTable(`x,y\n1,2\n3,"${"a".repeat(1_100_000)}`)).toThrow("line 3: the row runs past the limit");
  });

  it("fails with nothing but an InputError", () => {
    const pieces = fc.constantFrom("x", "y", "1", "234", ",", ";", ".", '"', "\n", "\r", " ", "#", "Total", "sep=");
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 30, size: "max" }), (parts) => {
        try {
          return parseTable(parts.join("")).lines.length > 0;
        } catch (error) {
          return error instanceof InputError;
        }
      }),
      { numRuns: 600 },
    );
  });
});

describe("a file", () => {
  const folder = mkdtempSync(join(tmpdir(), "skerry-table-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  function saved(content) {
    const path = join(folder, "table.csv");
    writeFileSync(path, content);
    return path;
  }

  it("is read whole, though its pieces split characters, quotes and line ends", async () => {
    const values = Array.from({ length: 9000 }, (_, row) => row + 0.5);
    const rows = values.map((value) => `"${"é€\r\n日本".repeat(30)}";${String(value).replace(".", ",")}\r\n`);
    const table = await readTable(saved(`\uFEFFname;y\r\n${rows.join("")}`));
    expect(numbersOf(columnNamed(table, "y")).join()).toBe(values.join());
    expect(table.lines.at(-1)).toBe(31 * values.length - 29);
  });

  it("is refused when it is missing, a folder, not UTF-8 or too large", async () => {
    await expect(readTable(join(folder, "none.csv"))).rejects.toThrow("none.csv does not exist");
    await expect(readTable(folder)).rejects.toThrow("is a folder");
    await expect(readTable(saved(Buffer.from("größe,y\n1,2", "latin1")))).rejects.toThrow("Save it as UTF-8");
    await expect(readTable(saved("PK\x03\x04\x14\0\0\0"))).rejects.toThrow("cut short or damaged");
    const large = saved("");
    truncateSync(large, tableLimits.bytes + 1);
    await expect(readTable(large)).rejects.toThrow("more than 1,000,000,000 bytes");
  });
});

it("reads a blank line amid a lone column as a missing value", () => {
  const { columns, lines } = parseTable('x\n1\n\n3\n""\n5\n\n');
  expect([...columns[0].values]).toEqual([1, NaN, 3, NaN, 5]);
  expect([...lines]).toEqual([2, 3, 4, 5, 6]);
});
