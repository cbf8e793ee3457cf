import { BLOCK_BYTES, BLOCK_VECTORS, INTERMEDIATES, LEFT_UNIFORM, RIGHT_UNIFORM } from "./layout.ts";
import {
  abs,
  add,
  advance,
  and,
  get,
  int,
  less,
  load,
  locals,
  loop,
  multiply,
  repeat,
  set,
  store,
  subtract,
  VECTOR_BYTES,
  type Wat,
  zeroWhere,
} from "./wat.ts";

/** A row's result, from that row's operands. It may change the local `x`. */
export type Formula = (x: Wat, y: Wat) => Wat;

/** What a sink sums over the rows, from a program's outputs, in `left`, and another column. */
export const SINKS = {
  squaredError: squared((error) => error),
  squaredErrorPastTolerance: squared((error) =>
    zeroWhere(error, less(abs(error), "(f64x2.splat (global.get $tolerance))")),
  ),
  product: multiply,
} satisfies Record<string, Formula>;

/** Keeps a program's outputs as they are. `out` is a tile of its own. */
export const output = (): Wat => elementwise(1, (x) => x);

export type Sink = keyof typeof SINKS;

const endOf = (address: string): Wat => set("end", `(i32.add ${get(address)} ${get("bytes")})`);

/** How far an operand moves for each block: a uniform one stays where it is. */
const stepUnless = (flag: number): Wat =>
  `(select ${int(0)} ${int(BLOCK_BYTES)} (i32.and ${get("flags")} ${int(flag)}))`;

/** The body of an operator that is one formula of its arguments. */
export function elementwise(arity: 1 | 2, formula: Formula): Wat {
  const vector = (index: number): Wat => `
    ${set("x", load("left", index * VECTOR_BYTES))}
    ${arity === 2 ? set("y", load("right", index * VECTOR_BYTES)) : ""}
    ${store("out", index * VECTOR_BYTES, formula(get("x"), get("y")))}`;
  const block = [repeat(BLOCK_VECTORS, vector), advance("left", get("leftStep")), advance("right", get("rightStep"))];
  return `${locals("i32", "end leftStep rightStep")} ${locals("v128", "x y")}
    ${endOf("out")}
    ${set("leftStep", stepUnless(LEFT_UNIFORM))}
    ${set("rightStep", stepUnless(RIGHT_UNIFORM))}
    ${loop("out", BLOCK_BYTES, block.join("\n"))}`;
}

/**
 * The body of an operator that makes several passes over its column. A pass is a formula of the arguments and of the
 * pass before, or code that changes that earlier result in place at the address that it is given.
 */
export function inPasses(...passes: (((x: Wat, y: Wat, earlier: Wat) => Wat) | { inPlace(address: Wat): Wat })[]): Wat {
  const offsetUnless = (flag: number): Wat => `(select ${int(0)} ${get("at")} (i32.and ${get("flags")} ${int(flag)}))`;
  const operand = (name: string, flag: number): Wat => `(v128.load (i32.add ${get(name)} ${offsetUnless(flag)}))`;
  const code = passes.map((pass, index) => {
    if (typeof pass !== "function") return pass.inPlace(int(INTERMEDIATES));
    const out = `(i32.add ${index === passes.length - 1 ? get("out") : int(INTERMEDIATES)} ${get("at")})`;
    const step = `
      ${set("x", operand("left", LEFT_UNIFORM))}
      ${set("y", operand("right", RIGHT_UNIFORM))}
      (v128.store ${out} ${pass(get("x"), get("y"), load("at", INTERMEDIATES))})`;
    return set("at", int(0)) + loop("at", VECTOR_BYTES, step);
  });
  return `${locals("i32", "at end")} ${locals("v128", "x y")} ${set("end", get("bytes"))} ${code.join("\n")}`;
}

/**
 * Passes over a column of `end` bytes that take each step for several vectors in turn, so that the processor always has
 * an operation that waits for no other. Each vector has its own copy of these locals.
 */
export function interleaving(vectors: string, integers = "") {
  const names = new RegExp(`\\$(${`${vectors} ${integers}`.trim().replaceAll(" ", "|")})\\b`, "g");
  const copyOf = (code: Wat, way: number): Wat => code.replace(names, `$$$1_${way}`);
  return {
    locals: repeat(BLOCK_VECTORS, (way) => copyOf(locals("v128", vectors) + locals("i32", integers), way)),
    /** Moves the local `at` on from 0, and the addresses with it. The steps get their vector's offset from those. */
    pass(ways: 1 | 2 | 4, addresses: readonly string[], steps: (offset: number) => Wat[]): Wat {
      const copies = Array.from({ length: ways }, (_, way) => steps(way * VECTOR_BYTES));
      const body = copies[0].map((_, step) => repeat(ways, (way) => copyOf(copies[way][step], way)));
      const moves = addresses.map((address) => advance(address, int(ways * VECTOR_BYTES)));
      return set("at", int(0)) + loop("at", ways * VECTOR_BYTES, [...body, ...moves].join("\n"));
    },
  };
}

function squared(counted: (error: Wat) => Wat): Formula {
  return (x, y) => {
    const error = set("x", subtract(x, y)) + set("x", counted(get("x")));
    return `(block (result v128) ${error} ${multiply(get("x"), get("x"))})`;
  };
}

/** One vector of a block, with 0 in the rows past so many bytes of it. */
export function within(bytes: Wat, value: Wat, index: number): Wat {
  const places = `(v128.const i64x2 ${index * VECTOR_BYTES} ${index * VECTOR_BYTES + 8})`;
  return and(value, `(i64x2.lt_s ${places} (i64x2.splat (i64.extend_i32_u ${bytes})))`);
}

/**
 * The body of a sink, whose `out` is a block of its own. Each row of a block has a running sum there, so the order of
 * additions is the same for any tile size. `right` is never uniform.
 */
export function sumOverRows(summand: Formula): Wat {
  const addBlock = (kept: (value: Wat, index: number) => Wat): Wat =>
    repeat(BLOCK_VECTORS, (index) => {
      const value = summand(load("left", index * VECTOR_BYTES), load("right", index * VECTOR_BYTES));
      return set(`sum${index}`, add(get(`sum${index}`), kept(value, index)));
    });
  const spareBytes = `(i32.and ${get("bytes")} ${int(BLOCK_BYTES - 1)})`;
  return `${locals("i32", "end leftStep")} ${locals("v128", `x ${repeat(BLOCK_VECTORS, (index) => `sum${index}`)}`)}
    ${set("end", `(i32.add ${get("right")} (i32.sub ${get("bytes")} ${spareBytes}))`)}
    ${set("leftStep", stepUnless(LEFT_UNIFORM))}
    ${repeat(BLOCK_VECTORS, (index) => set(`sum${index}`, load("out", index * VECTOR_BYTES)))}
    (if (i32.lt_u ${get("right")} ${get("end")})
      (then ${loop("right", BLOCK_BYTES, addBlock((value) => value) + advance("left", get("leftStep")))}))
    (if ${spareBytes} (then ${addBlock((value, index) => within(spareBytes, value, index))}))
    ${repeat(BLOCK_VECTORS, (index) => store("out", index * VECTOR_BYTES, get(`sum${index}`)))}`;
}
