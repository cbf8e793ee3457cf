import { exp, log, logOfMagnitudeOrZero } from "./exp-log.ts";
import { BLOCK_BYTES, BLOCK_VECTORS, LEFT_UNIFORM, RIGHT_UNIFORM } from "./layout.ts";
import {
  abs,
  add,
  advance,
  and,
  both,
  choose,
  divide,
  equal,
  get,
  int,
  less,
  load,
  locals,
  loop,
  multiply,
  op,
  repeat,
  set,
  store,
  subtract,
  VECTOR_BYTES,
  type Wat,
  zeroWhere,
} from "./wat.ts";

/**
 * The body of a function of the addresses `out`, `left` and `right`, the `bytes` in a column and the instruction's
 * `flags`. It may run on to the end of the last block, and `out` may be an operand's address.
 */
type Body = () => Wat;

/** What programs can compute. A row's result depends on that row alone. */
export const OPERATORS = {
  add: () => arithmetic(2, add),
  subtract: () => arithmetic(2, subtract),
  multiply: () => arithmetic(2, multiply),
  divide: () => arithmetic(2, divide),
  divideOrZero: () => arithmetic(2, (x, y) => zeroWhere(divide(x, y), equal(y, both(0)))),
  divideOrOne: () => arithmetic(2, (x, y) => choose(equal(y, both(0)), both(1), divide(x, y))),
  square: () => arithmetic(1, (x) => multiply(x, x)),
  sqrt: () => arithmetic(1, (x) => op("f64x2.sqrt")(x)),
  sqrtOfMagnitude: () => arithmetic(1, (x) => op("f64x2.sqrt")(abs(x))),
  sin: () => sine(0),
  cos: () => sine(1),
  exp,
  log,
  logOfMagnitudeOrZero,
} satisfies Record<string, Body>;

/** Sums over the rows of a program's outputs, in `left`, and another column. `out` is a block of its own. */
export const SINKS = {
  squaredError: () => sumOfSquares((error) => error),
  squaredErrorPastTolerance: () =>
    sumOfSquares((error) => zeroWhere(error, less(abs(error), "(f64x2.splat (global.get $tolerance))"))),
  product: () => sumOverRows(multiply),
} satisfies Record<string, Body>;

/** Keeps a program's outputs as they are. `out` is a tile of its own. */
export const output: Body = () => arithmetic(1, (x) => x);

export type Operator = keyof typeof OPERATORS;
export type Sink = keyof typeof SINKS;

const endOf = (address: string): Wat => set("end", `(i32.add ${get(address)} ${get("bytes")})`);

/** How far an operand moves for each block: a uniform one stays where it is. */
const stepUnless = (flag: number): Wat =>
  `(select ${int(0)} ${int(BLOCK_BYTES)} (i32.and ${get("flags")} ${int(flag)}))`;

function arithmetic(arity: 1 | 2, formula: (x: Wat, y: Wat) => Wat): Wat {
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

function sine(phase: number): Wat {
  return `(call $shiftedSine ${get("out")} ${get("left")} ${get("bytes")} ${int(phase)})`;
}

function sumOfSquares(counted: (error: Wat) => Wat): Wat {
  return sumOverRows((x, y) => {
    const error = set("error", subtract(x, y)) + set("error", counted(get("error")));
    return `(block (result v128) ${error} ${multiply(get("error"), get("error"))})`;
  });
}

/**
 * Each row of a block has a running sum of its own, so the order of additions is the same for any tile size.
 * `right` is never uniform.
 */
function sumOverRows(summand: (x: Wat, y: Wat) => Wat): Wat {
  const addBlock = (kept: (value: Wat, index: number) => Wat): Wat =>
    repeat(BLOCK_VECTORS, (index) => {
      const value = summand(load("left", index * VECTOR_BYTES), load("right", index * VECTOR_BYTES));
      return set(`sum${index}`, add(get(`sum${index}`), kept(value, index)));
    });
  const spareBytes = `(i32.and ${get("bytes")} ${int(BLOCK_BYTES - 1)})`;
  const insideTable = (value: Wat, index: number): Wat => {
    const places = `(v128.const i64x2 ${index * VECTOR_BYTES} ${index * VECTOR_BYTES + 8})`;
    return and(value, `(i64x2.lt_s ${places} (i64x2.splat (i64.extend_i32_u ${spareBytes})))`);
  };
  return `${locals("i32", "end leftStep")} ${locals("v128", `error ${repeat(BLOCK_VECTORS, (index) => `sum${index}`)}`)}
    ${set("end", `(i32.add ${get("right")} (i32.sub ${get("bytes")} ${spareBytes}))`)}
    ${set("leftStep", stepUnless(LEFT_UNIFORM))}
    ${repeat(BLOCK_VECTORS, (index) => set(`sum${index}`, load("out", index * VECTOR_BYTES)))}
    (if (i32.lt_u ${get("right")} ${get("end")})
      (then ${loop("right", BLOCK_BYTES, addBlock((value) => value) + advance("left", get("leftStep")))}))
    (if ${spareBytes} (then ${addBlock(insideTable)}))
    ${repeat(BLOCK_VECTORS, (index) => store("out", index * VECTOR_BYTES, get(`sum${index}`)))}`;
}
