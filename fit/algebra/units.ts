import { InputError } from "../../core/input-error.ts";
import { quote } from "../../problems/table/table.ts";

/** The exponent of each base unit. */
export type Dimension = readonly number[];

const BASE = ["kg", "m", "s", "A", "K", "mol", "cd"];
/** Only dimensions matter, as a formula's constants take any factor between two units of one kind. */
const DERIVED: Readonly<Record<string, string>> = {
  "1 % ppm rad sr deg ° degree degrees - none": "",
  "g t u Da lb": "kg",
  "Å AU au pc ly in ft mi metre meter metres meters": "m",
  "sec min h hr d day days y yr year years": "s",
  "°C °F degC degF ℃": "K",
  "Hz Bq rpm": "1/s",
  "mph kph": "m/s",
  "N dyn lbf": "kg m/s^2",
  "Pa bar atm Torr mmHg psi": "N/m^2",
  "J eV cal erg Wh Nm": "N m",
  "W hp": "J/s",
  "C Ah": "A s",
  V: "W/A",
  F: "C/V",
  "Ω Ω ohm Ohm": "V/A",
  S: "A/V",
  Wb: "V s",
  T: "Wb/m^2",
  H: "Wb/A",
  ha: "m^2",
  "L l": "m^3",
  M: "mol/L",
  lm: "cd",
  lx: "cd/m^2",
};
const DEFINITIONS = new Map(
  Object.entries(DERIVED).flatMap(([names, meaning]) => names.split(" ").map((name) => [name, meaning] as const)),
);
const PREFIX = /^(?:da|[PTGMkhdcmµμunpf])(?=.)/u;
const MOST_CHARACTERS = 200;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const TOKEN =
  /\s*(?:([()/])|[*·⋅×.]|((?:[\p{L}°%℃$€£_]+|1|-(?!\d))))(?:(?:\^|\*\*)\(?(-?\d+(?:\.\d+|\/\d+(?=\)))?)(?:(?<=\([^()]*)\))?|(-?\d+))?/uy;

/** What a name such as `v [m/s]` or `v (m/s)` ends with. */
export function unitIn(name: string): string | undefined {
  const end = name.trimEnd().slice(-MOST_CHARACTERS);
  return (/\[([^[\]]*)\]$/.exec(end) ?? /\s\((.*)\)$/.exec(end))?.[1];
}

/** The dimensions of some units, over common bases. A unit that is not known, such as `USD`, is a base of its own. */
export function dimensionsOf(units: readonly string[]): Dimension[] {
  const parsed = units.map((unit) => powersIn(unit));
  const bases = [...new Set(parsed.flatMap((powers) => [...powers.keys()]))];
  return parsed.map((powers) => bases.map((base) => powers.get(base) ?? 0));
}

type Powers = Map<string, number>;

/** Everything after a slash, up to the next one or a closing bracket, is below the line: J/kg K is J/(kg K). */
function powersIn(unit: string): Powers {
  const text = unit
    .replace(
      /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+/gu,
      (digits) => `^${digits.replace(/./gu, (digit) => (digit === "⁻" ? "-" : `${SUPERSCRIPTS.indexOf(digit)}`))}`,
    )
    .replaceAll("−", "-")
    .trim();
  const refuse = (): never => {
    throw new InputError(`cannot read the unit ${quote(unit)}: write it as in kg*m/s^2`);
  };
  if (text.length > MOST_CHARACTERS) refuse();
  const open = [{ powers: new Map() as Powers, sign: 1 }];
  for (let at = 0; at < text.length; ) {
    TOKEN.lastIndex = at;
    const [whole, mark, name, raised, suffix] = TOKEN.exec(text) ?? refuse();
    at += whole.length;
    const [above, below = 1] = (raised ?? suffix ?? "1").split("/").map(Number);
    if (mark === "(") open.push({ powers: new Map(), sign: 1 });
    else if (mark === "/") open[open.length - 1].sign = -1;
    else if (mark === ")" || name) {
      const inner = name ? powersOfName(name) : (open.pop()?.powers ?? refuse());
      const { powers, sign } = open.at(-1) ?? refuse();
      for (const [base, power] of inner) powers.set(base, (powers.get(base) ?? 0) + (sign * power * above) / below);
    }
  }
  return open.length === 1 && [...open[0].powers.values()].every(Number.isFinite) ? open[0].powers : refuse();
}

function powersOfName(name: string): Powers {
  const known = [name, name.replace(PREFIX, "")].find((bare) => BASE.includes(bare) || DEFINITIONS.has(bare)) ?? name;
  const meaning = DEFINITIONS.get(known);
  return meaning === undefined ? new Map([[known, 1]]) : powersIn(meaning);
}
