// A few inputs for each reader. long-run.ts tries many more, and larger ones, under a cap on time and memory.
import fc from "fast-check";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { titleOf } from "../../app/dashboard/page/charts/series.ts";
import { InputError } from "../../core/input-error.ts";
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

test("a workbook with one sheet broken and another missing leaves no promise unhandled", async () => {
  const { "xl/worksheets/1.xml": _, ...files } = unzipSync(workbook({ one: { A1: 1 }, two: { A1: 1 } }));
  const bytes = zipSync({ ...files, "xl/worksheets/0.xml": strToU8("<worksheet/>") });
  await expect(READERS.workbooks().read(bytes)).rejects.toMatchObject({ cause: { message: "a sheet is missing" } });
});
