import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { decodeTable } from "../../../problems/table/decode-table.ts";
import { workbook } from "./workbook.ts";

const read = async (bytes, options) => {
  const { columns } = await decodeTable(bytes, "t", options);
  return Object.fromEntries(columns.map(({ name, kind, values }) => [name, values ? [...values] : kind]));
};

describe("a workbook", () => {
  const book = workbook({
    Empty: {},
    Trial: {
      A1: "Trial 3",
      B3: "mass\n(kg)",
      C3: "ok",
      D3: "text",
      B4: 1.234,
      C4: true,
      D4: "0,5",
      B5: 2,
      C5: false,
      D5: "1,5",
    },
    Other: { A1: "x", A2: 7 },
  });

  it("is read from its first sheet with data, by the rules for text, with its rows as lines", async () => {
    expect(await read(book)).toEqual({ "mass (kg)": [1.234, 2], ok: [1, 0], text: [0.5, 1.5] });
    const { lines, sheets } = await decodeTable(book);
    expect([[...lines], sheets]).toEqual([
      [4, 5],
      ["Trial", "Other"],
    ]);
    expect(await read(book, { sheet: "other" })).toEqual({ x: [7] });
    await expect(read(book, { sheet: "Third" })).rejects.toThrow('no sheet "Third" with data. It has "Trial", "Other"');
  });

  it("is refused before it unpacks to more than the limits", async () => {
    await expect(read(workbook({ Far: { A1: "x", XFD9000: 1 } }))).rejects.toThrow("more than 50,000,000 cells");
    const swollen = Buffer.from(zipSync({ "xl/workbook.xml": randomBytes(400_000) }));
    // The unpacked size of the first file, in the archive's directory.
    swollen.writeUInt32LE(3e8, swollen.indexOf("PK\x01\x02") + 24);
    await expect(read(swollen)).rejects.toThrow("t, unpacked, has more than 250,000,000 bytes");
  });

  it("is refused if the one text that its cells share adds up to more than the limit", async () => {
    const files = unzipSync(
      workbook({ Same: Object.fromEntries(Array.from({ length: 2001 }, (_, row) => [`A${row + 1}`, 0])) }),
    );
    const sheet = "xl/worksheets/0.xml";
    files[sheet] = strToU8(strFromU8(files[sheet]).replaceAll('t="n"', 't="s"'));
    files["xl/sharedStrings.xml"] = strToU8(`<sst><si><t>${"x".repeat(500_000)}</t></si></sst>`);
    const relations = "xl/_rels/workbook.xml.rels";
    files[relations] = strToU8(
      strFromU8(files[relations]).replace(
        /<Relationship .*?\/>/,
        (own) => own + own.replace("r0", "s").replace(/worksheet".*"/, 'sharedStrings" Target="sharedStrings.xml"'),
      ),
    );
    await expect(read(zipSync(files))).rejects.toThrow("t, unpacked, has more than 1,000,000,000 bytes");
  });
});

it("reads gzip, and any encoding that is named", async () => {
  const text = "€ größe,y\n1,2\n";
  const wanted = { "€ größe": [1], y: [2] };
  expect(await read(gzipSync(text))).toEqual(wanted);
  expect(await read(Buffer.from(text.replace("€", "\x80"), "latin1"), { encoding: "windows-1252" })).toEqual(wanted);
  expect(await read(gzipSync(Buffer.from(`\uFEFF${text}`, "utf16le")), { encoding: "UTF-16" })).toEqual(wanted);
});

it.each([
  ["cut gzip", gzipSync("x,y\n1,2\n").subarray(0, -6), {}, "t is cut short or damaged"],
  [
    "a bad row within gzip",
    gzipSync(`x,y\n1,2\n3\n${`4,${"5".repeat(9999)}\n`.repeat(150)}`),
    {},
    "t, line 3: the header on line 1 has 2 columns",
  ],
  ["another zip archive", zipSync({ "t.csv": strToU8("x\n1") }), {}, "a zip archive but no .xlsx"],
  ["a tar archive", gzipSync(`${"t.csv".padEnd(257, "\0")}ustar\0`), {}, "t is a tar archive"],
  ["gzip within gzip", gzipSync(gzipSync("x\n1")), {}, "packed with gzip twice"],
  ["an old workbook", Buffer.from("d0cf11e0a1b11ae1", "hex"), {}, "an .xls workbook"],
  ["UTF-16", Buffer.from("\uFEFFx\n1", "utf16le"), {}, "name its encoding with --encoding"],
  ["an unknown encoding", strToU8("x\n1"), { encoding: "ansi" }, 'no encoding "ansi"'],
  ["a sheet of text", strToU8("x\n1"), { sheet: "one" }, "no workbook"],
])("names the cause for %s", async (_, bytes, options, cause) => {
  await expect(read(bytes, options)).rejects.toThrow(cause);
});

it("reads a large workbook in a process whose flags would break a worker", () => {
  const cells = Array.from({ length: 20_000 }, (_, row) => [`A${row + 2}`, Math.sqrt(row)]);
  const script = `import { readFileSync } from "node:fs"; import { decodeTable } from "skerry";
    console.log((await decodeTable(readFileSync(0))).columns[0].values.length.toString());`;
  const input = workbook({ One: { A1: "x", ...Object.fromEntries(cells) } });
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], { input, encoding: "utf8" });
  expect(printed).toBe("20000\n");
});

it("passes over a sheet that is only a chart", async () => {
  const files = unzipSync(workbook({ Chart: {}, Data: { A1: "x", A2: 7 } }));
  const relations = strFromU8(files["xl/_rels/workbook.xml.rels"]).replace('/worksheet"', '/chartsheet"');
  const charted = {
    ...files,
    "xl/_rels/workbook.xml.rels": strToU8(relations),
    "xl/worksheets/0.xml": strToU8("<chartsheet/>"),
  };
  const { sheets, columns } = await decodeTable(zipSync(charted));
  expect([sheets, [...columns[0].values]]).toEqual([["Data"], [7]]);
});
