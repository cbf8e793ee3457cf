// A few inputs for each reader. long-run.ts tries many more, and larger ones, under a cap on time and memory.
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { titleOf } from "../../app/dashboard/page/charts/series.ts";
import { InputError } from "../../core/input-error.ts";
import { decodeTable } from "../../problems/table/decode-table.ts";
import { madeUpLog } from "../app/dashboard/pages.ts";
import { scratchFolder } from "../command.ts";
import { workbook } from "../problems/table/workbook.ts";
import { READERS } from "./readers.ts";

test.for(Object.keys(READERS))("damaged %s give a result or an InputError", async (name) => {
  const { inputs, read } = await READERS[name](scratchFolder());
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  await fc.assert(property, { numRuns: 10 });
});

// Read naively, each of these would take minutes or all memory.
test("a long repeat or a huge number is refused", async () => {
  const long = (piece) => piece.repeat(3e5 / piece.length);
  const isRefused = async (name, input) => {
    const { read } = await READERS[name](scratchFolder());
    await expect(async () => read(input)).rejects.toBeInstanceOf(InputError);
  };
  const files = unzipSync(workbook({ one: { A1: 1 } }));
  for (const rows of [long('<c r="A1" '), `<row ${long('r" ')}/>`, `<${long("row")}/>`, '<row r="4000000000"></row>']) {
    const sheet = strToU8(`<worksheet><sheetData>${rows}</sheetData></worksheet>`);
    await isRefused("workbooks", zipSync({ ...files, "xl/worksheets/0.xml": sheet }));
  }
  await isRefused("flags of fit", `--max-size ${long("1")}x`);
  await isRefused("flags of fit", `--units ${long(" ")}x`);
  await isRefused("units", `v${long(" (")}`);
  await isRefused("units", "m^(1/0)");
  await isRefused("CSV files to continue", `${long("\n")}x`);
  expect(titleOf(`a${"1".repeat(100)}_`)).toMatch(/^a1+_$/);
});

test("a log that lacks its first deme still gives metrics", async () => {
  const { read } = await READERS["event logs"](scratchFolder());
  const events = [...madeUpLog({ demes: 2 })].filter(({ type, deme }) => type !== "deme" || deme > 0);
  expect(await read(events.map((event) => JSON.stringify(event)).join("\n"))).toMatch(/deme_mean_size.*deme="1"/);
});

test("a workbook with two damaged sheets leaves no promise unhandled", async () => {
  const files = unzipSync(workbook({ one: { A1: 1 }, two: { A1: 1 } }));
  const relations = strFromU8(files["xl/_rels/workbook.xml.rels"]);
  const faults = [
    undefined,
    "<worksheet/>",
    "<worksheet><!-- <sheetData/> --></worksheet>",
    "<worksheet><sheetData></worksheet>",
    '<worksheet><sheetData><row r="2"></row><row r="1"></row></sheetData></worksheet>',
  ];
  const unhandled = [];
  const listener = (reason) => unhandled.push(reason);
  process.on("unhandledRejection", listener);
  for (const quote of ['"', "'"]) {
    for (const pair of faults.flatMap((first) => faults.map((second) => [first, second]))) {
      const damaged = { ...files, "xl/_rels/workbook.xml.rels": strToU8(relations.replaceAll('"', quote)) };
      for (const [sheet, xml] of pair.entries()) {
        if (xml) damaged[`xl/worksheets/${sheet}.xml`] = strToU8(xml);
        else delete damaged[`xl/worksheets/${sheet}.xml`];
      }
      await expect(READERS.workbooks().read(zipSync(damaged))).rejects.toThrow("cut short or damaged");
    }
  }
  await setImmediate();
  process.off("unhandledRejection", listener);
  expect(unhandled).toEqual([]);
});

test("a sheet outside the usual folder is held to the limits too", async () => {
  const { "xl/worksheets/0.xml": _, ...files } = unzipSync(workbook({ one: { A1: 1 } }));
  const relations = strFromU8(files["xl/_rels/workbook.xml.rels"]).replace("worksheets/0", "sheet");
  const read = (cells) =>
    decodeTable(
      zipSync({
        ...files,
        "xl/_rels/workbook.xml.rels": strToU8(relations),
        "xl/sheet.xml": unzipSync(workbook({ one: cells }))["xl/worksheets/0.xml"],
      }),
    );
  expect([...(await read({ A1: "x", A2: 7 })).columns[0].values]).toEqual([7]);
  await expect(read({ XFD20000: 1 })).rejects.toThrow("cells up to the last that is filled");
});

test("no sheet escapes the checks by how its kind is spelt", async () => {
  const files = unzipSync(workbook({ one: { A1: 1 } }));
  const relations = strFromU8(files["xl/_rels/workbook.xml.rels"]).replace('/worksheet"', '/w&#111;rksheet"');
  await expect(decodeTable(zipSync({ ...files, "xl/_rels/workbook.xml.rels": strToU8(relations) }))).rejects.toThrow(
    "damaged",
  );
});
