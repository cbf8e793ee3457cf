// Two suites, both written before `auto` was. It is tuned on the first, and the second is only for reporting.
import type { Problem, Random } from "skerry";
import { cartCentering, collector, mountainCar, poleBalancing } from "./control.ts";
import { curve, logic, ones } from "./logic-and-curves.ts";
import { reversed, sum, task } from "./programming.ts";

const real = (random: Random): number => 10 * random.float() - 5;
const KEIJZER = { functions: "+ - * / sqrt", constants: real, tolerance: 0.01 };

export const TUNING: readonly Problem[] = [
  logic("majority5", 5, "and or not", (bits) => ones(bits) > 2),
  logic("comparator6", 6, "and or not", (bits) => (bits & 7) > bits >> 3),
  logic("parity4", 4, "and or not", (bits) => ones(bits) % 2 === 0),
  logic("adder bit 2", 6, "and or xor", (bits) => (((bits & 7) + (bits >> 3)) & 4) > 0),
  curve("nguyen3", (x) => x ** 5 + x ** 4 + x ** 3 + x ** 2 + x),
  curve("nguyen5", (x) => Math.sin(x * x) * Math.cos(x) - 1),
  curve("nguyen7", (x) => Math.log(x + 1) + Math.log(x * x + 1), { range: [0, 2] }),
  curve("nguyen9", (x, y) => Math.sin(x) + Math.sin(y * y), { range: [0, 1] }),
  curve("keijzer1", (x) => 0.3 * x * Math.sin(2 * Math.PI * x), { ...KEIJZER, functions: "+ - * / sin cos" }),
  curve("keijzer14", (x, y) => 8 / (2 + x * x + y * y), { ...KEIJZER, range: [-3, 3] }),
  task("median", "numbers", "int", ({ a, b, c }) => a + b + c - Math.min(a, b, c) - Math.max(a, b, c)),
  task("collatz step", "numbers", "int", ({ a }) => (a % 2 === 0 ? a / 2 : 3 * a + 1)),
  task("range of a list", "lists", "int", ({ list }) => Math.max(...list) - Math.min(...list)),
  task("initials", "texts", "text", ({ s, t }) => `${s[0]} ${t[0]}`.toUpperCase()),
  task("longer first", "texts", "text", ({ s, t }) => (s.length < t.length ? `${t} ${s}` : `${s} ${t}`)),
  cartCentering(),
  collector("sweeper", 90, ["S*****", "******", "******", "******", "******", "******"]),
  collector("broken trail", 110, ["S**.**..", ".....*..", "........", "..*.**..", "..*.....", "........", "..**.**."]),
];

export const HELD_OUT: readonly Problem[] = [
  logic("mux6", 6, "and or not", (bits) => ((bits >> (2 + (bits & 3))) & 1) === 1),
  logic("two of five", 5, "and or not if", (bits) => ones(bits) === 2),
  logic("carry of 4 bits", 8, "and or nand nor", (bits) => (bits & 15) + (bits >> 4) > 15),
  logic("equal 3 bits", 6, "and or nand nor", (bits) => (bits & 7) === bits >> 3),
  curve("nguyen4", (x) => x ** 6 + x ** 5 + x ** 4 + x ** 3 + x ** 2 + x),
  curve("nguyen6", (x) => Math.sin(x) + Math.sin(x + x * x)),
  curve("nguyen8", (x) => Math.sqrt(x), { range: [0, 4] }),
  curve("nguyen10", (x, y) => 2 * Math.sin(x) * Math.cos(y), { range: [0, 1] }),
  curve("keijzer9", (x) => Math.asinh(x), { ...KEIJZER, range: [0, 100] }),
  curve("keijzer15", (x, y) => x ** 3 / 5 + y ** 3 / 2 - y - x, { ...KEIJZER, range: [-3, 3] }),
  task("smallest", "numbers", "int", ({ a, b, c }) => Math.min(a, b, c)),
  task("sum of squares", "numbers", "int", ({ a }) => (a * (a + 1) * (2 * a + 1)) / 6),
  task("sum of positives", "lists", "int", ({ list, a }) => sum(list.filter((item) => item > 0)) + Math.abs(a)),
  task("mirror or short", "texts", "bool", ({ s, t }) => s === reversed(t) || s.length < 3),
  task("capitalize", "texts", "text", ({ s, t }) => `${s[0].toUpperCase()}${s.slice(1)} ${t}`),
  poleBalancing(),
  mountainCar(),
  collector("wall follower", 80, ["S*******", "*......*", "*....***", "*....*##", "***..*##", "##****##"]),
];
