import { strToU8, zipSync } from "fflate";

type Cell = string | number | boolean;

/** A workbook with the sheets given by name, each as its cells by place. */
export function workbook(sheets: Record<string, Record<string, Cell>>): Uint8Array {
  const cell = (place: string, value: Cell) =>
    typeof value === "string"
      ? `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`
      : `<c r="${place}" t="${typeof value === "number" ? "n" : "b"}"><v>${Number(value)}</v></c>`;
  const sheet = (cells: Record<string, Cell>) => {
    const rows: string[] = [];
    for (const [place, value] of Object.entries(cells)) {
      const row = Number(place.replace(/\D+/, ""));
      rows[row] = (rows[row] ?? "") + cell(place, value);
    }
    return `<worksheet><sheetData>${rows.map((row, at) => `<row r="${at}">${row}</row>`).join("")}</sheetData></worksheet>`;
  };
  const each = (write: (name: string, at: number) => string) => Object.keys(sheets).map(write).join("");
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const files = {
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets>${each((name, at) => `<sheet name="${name}" r:id="r${at}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, at) => `<Relationship Id="r${at}" Type="${relations}/worksheet" Target="worksheets/${at}.xml"/>`)}</Relationships>`,
    ...Object.fromEntries(Object.values(sheets).map((cells, at) => [`xl/worksheets/${at}.xml`, sheet(cells)])),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
}
