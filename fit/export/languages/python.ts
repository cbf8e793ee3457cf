import { BLANK_LABEL } from "../../../problems/table/labels.ts";
import { type Formula, sourceFor } from "../../formula.ts";
import { literal, type Notation, PLAIN } from "../notation.ts";
import { BEFORE_THOUSANDS, codeWith, comment, DECORATION, helpersFor, NEGATIVE, readerOf } from "./code.ts";

const HELPERS = {
  column: String.raw`

def _column(data, name):
    """Finds a column, even if its name is padded, wrapped or follows a #."""
    try:
        return data[name]
    except (KeyError, ValueError):
        for key in data.keys() if hasattr(data, "keys") else data.dtype.names:
            if re.sub("^# ?", "", _tidy(key)) == re.sub("^# ?", "", name):
                return data[key]
        raise


def _tidy(cell):
    text = unicodedata.normalize("NFC", "" if cell is None else str(cell))
    return re.sub('^"(.*)"$', r"\1", " ".join(text.replace(chr(0xFEFF), " ").split()))`,
  number: String.raw`

def _number(cell, name, decimal_mark=".", percent=100):
    """Takes a number, or text as a file has it: 1,234.5, (5), $5, 5% or True. A missing value gives nan."""
    if isinstance(cell, numbers.Number):
        return float(cell)
    text = re.sub("[−–]", "-", _tidy(cell).lower())
    if text in ("true", "yes", "false", "no"):
        return float(text in ("true", "yes"))
    if not re.search(r"\d", text):
        return math.nan
    thousands = ("," if decimal_mark == "." else r"\.") + r"${BEFORE_THOUSANDS}"
    digits = re.sub(thousands, "", re.sub(r"${DECORATION}", "", text))
    try:
        value = float(digits.replace(decimal_mark, "."))
    except ValueError:
        raise ValueError(f"{name}: {cell!r} is not a number") from None
    return (-value if re.search(r"${NEGATIVE}", text) else value) / (percent if "%" in text else 1)`,
  category: `

def _category(cell, name, wanted, known):
    """1 if the cell holds this category, and 0 if it holds another."""
    label = re.sub(r"(?i)${BLANK_LABEL.source}", "", _tidy(cell))
    if "None" in known and isinstance(cell, float) and math.isnan(cell):
        # pandas reads the word None as a missing value.
        if "" in known:
            raise ValueError(f"{name}: nan may be None or a blank: read the file with keep_default_na=False")
        label = "None"
    if label in known:
        return float(label in wanted)
    if label == "":
        return math.nan
    raise ValueError(f"{name}: {label!r} is not among the categories that were fitted")`,
};

/** All is made a float: Python computes with whole numbers exactly, and those of pandas wrap around. */
const float = (value: number): string => PLAIN.number(value).replace(/^\d+$/, "$&.0");

/** The imports come first: in the first two lines, Python would take a name such as "coding: x" for the encoding. */
function opening(formula: Formula, from: string, library?: string): string[] {
  const standard = ["math", "numbers", "re", "unicodedata"].map((name) => `import ${name}`);
  return [...standard, ...(library ? ["", `import ${library}`] : []), "\n", ...comment(formula, "#", from)];
}

function dictionary({ inputs }: Formula, name: string, entry: (helper: string, rest: string) => string): string[] {
  const entries = inputs.map((input) => {
    const [helper, rest] = readerOf(input);
    const cells = `_column(${name === "row" ? name : "data"}, ${literal(sourceFor(input).column)})`;
    return `        ${literal(input.name)}: ${entry(`_${helper}`, `${cells}, ${rest}`)},`;
  });
  return [`    ${name} = {`, ...entries, "    }"];
}

function rowFunction(formula: Formula, result: string): string[] {
  return [
    "def predict(row):",
    ...dictionary(formula, "row", (helper, rest) => `${helper}(${rest})`),
    "    if any(map(math.isnan, row.values())):",
    "        return math.nan",
    `    return ${result}`,
    ...helpersFor(formula, HELPERS),
  ];
}

const A_ROW = "a dict, or a row of pandas, with cells by column name";

export function pythonOf(formula: Formula): string[] {
  const notation: Notation = {
    ...codeWith("python", "math"),
    input: (name) => `float(row[${literal(name)}])`,
    number: float,
  };
  return [...opening(formula, A_ROW), ...rowFunction(formula, formula.writtenIn(notation))];
}

export function numpyOf(formula: Formula): string[] {
  const notation: Notation = {
    ...codeWith("numpy", "np"),
    input: (name) => `columns[${literal(name)}]`,
    number: float,
  };
  const rows = "len(next(iter(data.values())) if isinstance(data, dict) else data)";
  return [
    ...opening(formula, "a DataFrame, a structured array or a dict of columns", "numpy as np"),
    "def predict(data):",
    ...dictionary(formula, "columns", (helper, rest) => `_each(${helper}, ${rest})`),
    '    with np.errstate(all="ignore"):',
    `        result = ${formula.inputs.length > 0 ? formula.writtenIn(notation) : `np.full(${rows}, ${formula.writtenIn(notation)})`}`,
    "    return np.where(np.isfinite(result), result, np.nan)",
    `

def _each(read, cells, *rest):
    cells = np.asarray(cells)
    if cells.dtype.kind in "biuf" and read.__name__ == "_number":
        return cells.astype(float)
    return np.array([read(cell, *rest) for cell in cells.flat], float).reshape(cells.shape)`,
    ...helpersFor(formula, HELPERS),
  ];
}

export function sympyOf(formula: Formula): string[] {
  const notation: Notation = {
    ...codeWith("sympy", "sympy"),
    input: (name) => `symbols[${literal(name)}]`,
    mergesPowers: true,
    // Whole numbers stay exact, but Python must not divide two of them first.
    number: (value) => (Number.isSafeInteger(value) ? `sympy.Integer(${value})` : PLAIN.number(value)),
  };
  const names = formula.inputs.map(({ name }) => literal(name)).join(", ");
  return [
    ...opening(formula, A_ROW, "sympy"),
    `symbols = {name: sympy.Symbol(name, real=True) for name in [${names}]}`,
    `expression = sympy.sympify(${formula.writtenIn(notation)})`,
    "\n",
    ...rowFunction(formula, "float(expression.xreplace({symbols[name]: sympy.Float(row[name]) for name in row}))"),
  ];
}
