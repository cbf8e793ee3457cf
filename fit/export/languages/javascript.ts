import { BLANK_LABEL } from "../../../problems/table/labels.ts";
import { type Formula, sourceFor } from "../../formula.ts";
import { literal } from "../notation.ts";
import { BEFORE_THOUSANDS, codeWith, comment, DECORATION, helpersFor, NEGATIVE, readerOf } from "./code.ts";

const HELPERS = {
  column: String.raw`
// Finds a column, even if its name is padded, wrapped or follows a #.
function column(row, name) {
  if (row[name] !== undefined) return row[name];
  const key = Object.keys(row).find((other) => tidy(other).replace(/^# ?/, "") === name.replace(/^# ?/, ""));
  if (key === undefined) throw new Error("there is no column " + JSON.stringify(name));
  return row[key];
}

function tidy(text) {
  return String(text ?? "").normalize().replace(/\s+/g, " ").trim().replace(/^"(.*)"$/, "$1");
}`,
  number: String.raw`
// Takes a number, or text as a file has it: 1,234.5, (5), $5, 5% or True. A missing value gives NaN.
function number(cell, name, decimalMark = ".", percent = 100) {
  if (typeof cell === "number") return cell;
  const text = tidy(cell).toLowerCase().replace(/[−–]/g, "-");
  if (/^(true|yes|false|no)$/.test(text)) return Number(text === "true" || text === "yes");
  if (!/\d/.test(text)) return NaN;
  const thousands = decimalMark === "." ? /,${BEFORE_THOUSANDS}/g : /\.${BEFORE_THOUSANDS}/g;
  const value = Number(text.replace(/${DECORATION}/g, "").replace(thousands, "").replace(decimalMark, "."));
  if (Number.isNaN(value)) throw new Error(name + ": " + JSON.stringify(cell) + " is not a number");
  return (/${NEGATIVE}/.test(text) ? -value : value) / (text.includes("%") ? percent : 1);
}`,
  category: `
// 1 if the cell holds this category, and 0 if it holds another.
function category(cell, name, wanted, known) {
  const label = tidy(cell).replace(${BLANK_LABEL}, "");
  if (known.includes(label)) return Number(wanted.includes(label));
  if (label === "") return NaN;
  throw new Error(name + ": " + JSON.stringify(label) + " is not among the categories that were fitted");
}`,
};

export function javascriptOf(formula: Formula): string[] {
  const entries = formula.inputs.map((input) => {
    const [helper, rest] = readerOf(input);
    // A computed key, since "__proto__" as a plain one would set the prototype.
    return `    [${literal(input.name)}]: ${helper}(column(cells, ${literal(sourceFor(input).column)}), ${rest}),`;
  });
  return [
    ...comment(formula, "//", "an object with a row's cells by column name"),
    "export function predict(cells) {",
    ...(entries.length > 0
      ? ["  const row = {", ...entries, "  };", "  if (Object.values(row).some(Number.isNaN)) return NaN;"]
      : []),
    `  return ${formula.writtenIn(codeWith("js", "Math"))};`,
    "}",
    ...helpersFor(formula, HELPERS),
  ];
}
