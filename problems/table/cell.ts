export type DecimalMark = "." | ",";

export interface NumberCell {
  readonly value: number;
  /** The decimal mark that the spelling shows, if any. */
  readonly mark: DecimalMark | undefined;
  /** True for the likes of 1,234: `value` takes the mark as decimal, but it may group thousands. */
  readonly ambiguous: boolean;
  /** A percent or currency sign, or "". */
  readonly unit: string;
}

export type Cell = NumberCell | "missing" | "word";

const missing = /^(?:|na|n\/a|n\.a\.|#n\/a|#na|#nv|<na>|-?nan|null|\\n|none|nil|missing|[?.–—]|-+)$/i;
const ungrouped = /^[-+]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:e[-+]?\d+)?$/i;
const maybeThousands = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
// Groups of two are India's: 12,34,567.
const grouped = /^([-+]?[1-9]\d{0,2}(?:([., '’])\d{3}(?:\2\d{3})*|(?:,\d\d)+,\d{3}))(?:([.,])(\d+))?$/;
const unitAtEitherEnd = /^([-+]?)((?:[A-Z]{1,2}(?=\$))?\p{Sc}) ?| ?(%|\p{Sc})$/u;
const dateOrTime = /^(?:\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}|\d{4}-\d\d$|\d{1,2}:\d\d)/;
const namedMonth = /^(?:\d{1,2}[-. ]+)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d/i;

/** Reads one trimmed cell. */
export function readCell(text: string): Cell {
  return (
    readShortDecimal(text) ?? readUngrouped(text) ?? (missing.test(text) ? "missing" : (readFormatted(text) ?? "word"))
  );
}

export function isNumber(cell: Cell | undefined): cell is NumberCell {
  return typeof cell === "object";
}

/** 1 or 0 for a word that says yes or no, or for that very digit. */
export function readBoolean(text: string): number | undefined {
  return /^(?:true|yes|1)$/i.test(text) ? 1 : /^(?:false|no|0)$/i.test(text) ? 0 : undefined;
}

/** Moves the decimal point, so that 0.7% is the very number 0.007. Dividing by 100 would miss it by a bit. */
export function timesPowerOfTen(value: number, power: number): number {
  const [digits, exponent] = value.toExponential().split("e");
  return Number(`${digits}e${Number(exponent) + power}`);
}

export function looksLikeDate(text: string): boolean {
  return dateOrTime.test(text) || namedMonth.test(text);
}

/** The fast path. Fifteen digits and their power of ten are exact doubles, so one division rounds correctly. */
function readShortDecimal(text: string): NumberCell | undefined {
  if (text.length > 15) return undefined;
  const start = text[0] === "-" ? 1 : 0;
  let mark: DecimalMark | undefined;
  let digits = 0;
  let scale = 1;
  for (let at = start; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) {
      digits = digits * 10 + digit;
      if (mark) scale *= 10;
    } else {
      const character = text[at];
      if (mark || (character !== "." && character !== ",")) return undefined;
      mark = character;
    }
  }
  if (mark ? scale === 1 : text.length === start) return undefined;
  const ambiguous = scale === 1000 && maybeThousands.test(text);
  return { value: (start ? -digits : digits) / scale, mark, ambiguous, unit: "" };
}

function readUngrouped(text: string): NumberCell | undefined {
  if (!ungrouped.test(text)) return undefined;
  const mark = text.includes(".") ? "." : text.includes(",") ? "," : undefined;
  const value = Number(mark === "," ? text.replace(",", ".") : text);
  if (!Number.isFinite(value)) return undefined;
  return { value, mark, ambiguous: text.length <= 8 && mark !== undefined && maybeThousands.test(text), unit: "" };
}

/** A number as a spreadsheet displays it: −5, (5), 5-, $5, 5 %, 1 234,5. */
function readFormatted(text: string): NumberCell | undefined {
  if (text.length > 60 || !/\d/.test(text)) return undefined;
  const signed = text
    .replace(/\s+/g, " ")
    .replace(/[−–]/g, "-")
    .replace(/^(\p{Sc}? ?)\((.+)\)$/u, "-$1$2")
    .replace(/^(.+\d)-$/, "-$1");
  const found = unitAtEitherEnd.exec(signed);
  const digits = found ? signed.replace(unitAtEitherEnd, "$1") : signed;
  const number = readUngrouped(digits) ?? readGrouped(digits);
  return number && found ? { ...number, unit: found[2] ?? found[3] } : number;
}

function readGrouped(text: string): NumberCell | undefined {
  const found = grouped.exec(text);
  if (!found) return undefined;
  const [, whole, groupMark = ",", decimalMark, fraction = "0"] = found;
  if (groupMark === decimalMark) return undefined;
  const implied = groupMark === "," ? "." : groupMark === "." ? "," : undefined;
  const value = Number(`${whole.replaceAll(groupMark, "")}.${fraction}`);
  return { value, mark: (decimalMark as DecimalMark | undefined) ?? implied, ambiguous: false, unit: "" };
}
