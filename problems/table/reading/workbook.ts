import { strFromU8, type Unzipped, unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import readSheets, { type Sheet } from "read-excel-file/universal";
import { entryOf } from "../../../core/collections.ts";
import { InputError } from "../../../core/input-error.ts";
import { TableParser } from "../parse-table.ts";
import { pastLimit, quote, type Table, tableLimits, tidyName } from "../table.ts";
import type { LayoutOptions } from "./layout.ts";

/** A cell that holds something, with the letters and the number of its place. */
const FILLED_CELL = /<(?:\w+:)?c\s(?=[^<>]*(?<!\/)>)[^<>]*?\br=["']([A-Z]+)(\d+)/g;
/** A place far past a sheet's last row or column, up to which the library would fill in the gap. */
const WILD_PLACE = /<(?:\w+:)?(?:c|row)\s[^<>]*?(?<=\s)r=["'](?![A-Za-z]{0,3}1?\d{1,6}["'])/;
/** What the library reads as no tag. */
const REMARK = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<\?.*?(?:\?>|$)/gs;
/** The library searches the whole file at each. */
const BROKEN_TAG = /<(?!!|\/?[\w:.-]{1,100}(?:\s+[\w:.-]{1,100}\s*=\s*(?:"[^"<]*"|'[^'<]*')){0,100}\s*\/?>)/;
/** The kind and path of each part that the library reads. */
const PART =
  /<(?:\w+:)?Relationship\s(?=[^<>]*\/(worksheet|sharedStrings|styles)["'])[^<>]*?\bTarget=["'](\/?)([^"'<>]*)/g;
const SHEET_DATA = /<(?:\w+:)?sheetData[\s/>]/;
const RELATIONS = "xl/_rels/workbook.xml.rels";
const USUAL_PARTS = [RELATIONS, "xl/workbook.xml", "xl/sharedStrings.xml", "xl/styles.xml"];
/** As a program leaves it that writes formulas but cannot compute them. */
const UNCOMPUTED = /<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/;

/** Reads one sheet of an .xlsx file by the rules for text, in which a line is a row of the sheet. */
export async function readWorkbook(
  pieces: AsyncIterable<Uint8Array<ArrayBuffer>>,
  name: string,
  { sheet: wanted, header }: LayoutOptions & { readonly sheet?: string },
): Promise<Table> {
  const parts: BlobPart[] = [];
  let bytes = 0;
  for await (const piece of pieces) {
    bytes += piece.length;
    if (bytes > tableLimits.workbookBytes) throw pastLimit(name, tableLimits.workbookBytes, "bytes");
    parts.push(piece);
  }
  const { sheets, isUncomputed } = await unpacked(new Blob(parts), name);
  if (sheets.length === 0) throw new InputError(`${name} is empty.`);
  const names = sheets.map(({ sheet }) => sheet);
  const chosen = sheets.find(({ sheet }) => wanted === undefined || sheet.toLowerCase() === wanted.toLowerCase());
  if (!chosen) {
    throw new InputError(
      `${name} has no sheet ${quote(wanted ?? "")} with data. It has ${names.map(quote).join(", ")}.`,
    );
  }
  // A workbook keeps a text once, however many cells show it.
  let characters = 0;
  for (const row of chosen.data) for (const cell of row) if (typeof cell === "string") characters += cell.length;
  if (characters > tableLimits.bytes) throw pastLimit(`${name}, unpacked,`, tableLimits.bytes, "bytes");
  const parser = new TableParser(names.length > 1 ? `${name}, sheet ${quote(chosen.sheet)}` : name, {
    header,
    separator: ",",
  });
  for (const row of chosen.data) parser.write(`${Papa.unparse([row.map(textOf)])}\n`);
  const table = parser.end();
  const advice = " The workbook has formulas without their results: open it in a spreadsheet, and save it again.";
  const columns = table.columns.map((column) =>
    column.kind === "empty" && isUncomputed ? { ...column, problem: column.problem + advice } : column,
  );
  return { ...table, columns, sheets: [chosen.sheet, ...names.filter((other) => other !== chosen.sheet)] };
}

async function unpacked(file: Blob, name: string): Promise<{ sheets: Sheet[]; isUncomputed: boolean }> {
  try {
    const { parts, isUncomputed } = checkedParts(xmlFilesIn(new Uint8Array(await file.arrayBuffer()), name), name);
    // The library would inflate them again, in workers, which some flags of Node and some pages do not allow.
    const sheets = await readSheets(zipSync(parts, { level: 0 }));
    // A sheet that is only a chart has no data at all.
    return { sheets: sheets.filter(({ data }) => data?.length > 0), isUncomputed };
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${name} is a workbook that is cut short or damaged.`, { cause });
  }
}

function xmlFilesIn(bytes: Uint8Array, name: string): Unzipped {
  let total = 0;
  return unzipSync(bytes, {
    filter({ name: path, originalSize }) {
      if (!/\.(?:xml|rels)$/.test(path)) return false;
      total += originalSize;
      if (total > tableLimits.workbookBytes) throw pastLimit(`${name}, unpacked,`, tableLimits.workbookBytes, "bytes");
      return true;
    },
  });
}

/** The library holds a whole workbook in memory, and fills in every gap of a sheet, so the limits come first. */
function checkedParts(files: Unzipped, name: string): { parts: Unzipped; isUncomputed: boolean } {
  const texts = new Map<string, string>();
  const tagsOf = (path: string): string =>
    Object.hasOwn(files, path) ? entryOf(texts, path, () => checkedTags(strFromU8(files[path]))) : "";
  for (const path of USUAL_PARTS) tagsOf(path);
  if (texts.size === 0) {
    throw new InputError(
      `${name} is a zip archive but no .xlsx workbook. Unpack it, or save its table as .xlsx or CSV.`,
    );
  }
  if (tagsOf(RELATIONS).includes("&#")) throw new Error("the list of parts spells a name in character codes");
  const sheets = new Set<string>();
  for (const [, kind, absolute, target] of tagsOf(RELATIONS).matchAll(PART)) {
    const path = absolute ? target : `xl/${target}`;
    tagsOf(path);
    if (kind === "worksheet") sheets.add(path);
  }
  // The library rejects a promise for such a sheet. If a later one then throws, it drops that, which ends the process.
  for (const path of sheets) if (!SHEET_DATA.test(tagsOf(path))) throw new Error("a sheet is missing, or has no table");
  let cells = 0;
  for (const xml of texts.values()) {
    if (WILD_PLACE.test(xml)) throw new Error("a row or a cell lies outside any sheet");
    let [columns, rows] = [0, 0];
    for (const [, letters, row] of xml.matchAll(FILLED_CELL)) {
      let column = 0;
      for (const letter of letters) column = 26 * column + Number.parseInt(letter, 36) - 9;
      [columns, rows] = [Math.max(columns, column), Math.max(rows, Number(row))];
    }
    cells += columns * rows;
  }
  if (cells > tableLimits.cells) throw pastLimit(name, tableLimits.cells, "cells up to the last that is filled");
  return {
    parts: Object.fromEntries(Array.from(texts.keys(), (path) => [path, files[path]])),
    isUncomputed: [...texts.values()].some((xml) => UNCOMPUTED.test(xml)),
  };
}

function checkedTags(xml: string): string {
  const tags = xml.replace(REMARK, "");
  if (BROKEN_TAG.test(tags)) throw new Error("a tag is broken");
  return tags;
}

function textOf(cell: unknown): string {
  if (cell instanceof Date) return cell.toJSON() ?? "";
  // With a fourth decimal, 1.234 cannot be taken for thousands.
  if (typeof cell === "number") return String(cell).replace(/\.\d{3}$/, (decimals) => `${decimals}0`);
  return tidyName(String(cell ?? ""));
}
