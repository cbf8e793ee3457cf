import { InputError } from "../../../core/input-error.ts";
import { assemble } from "../../assemble.ts";
import { type Kernel, KernelInstance } from "./instance.ts";
import {
  BLOCK_BYTES,
  BLOCK_ROWS,
  BLOCK_VECTORS,
  CALLEE_SHIFT,
  CODE,
  CODE_MASK,
  INSTRUCTION_WORDS,
  LEFT,
  LEFT_UNIFORM,
  OUT,
  RARE,
  RIGHT,
  RIGHT_UNIFORM,
  UNIFORM,
  WORKSPACE,
} from "./layout.ts";
import { elementwise, type Formula, output, SINKS, type Sink, sumOverRows } from "./loops.ts";
import { get, int, locals, loop, repeat, set, store, VECTOR_BYTES, type Wat } from "./wat.ts";

/** The caller fills an `input`'s slot. A `constant` carries its value in place of operands. */
type Instruction = "input" | "constant" | "fused" | Sink | "output";

/** The code of an instruction that computes each row from that row alone. */
export type Operator = number;

const BODIES = [
  ...Object.entries(SINKS).map(([name, summand]) => ({ name, body: () => sumOverRows(summand) })),
  { name: "output", body: output },
];
const INSTRUCTIONS = ["input", "constant", "fused", ...BODIES.map(({ name }) => name)];

let instance: KernelInstance | undefined;
/** Whether the interpreter lacks an operator that is wanted. */
let isStale = true;
/** The flags of the operators that are. */
let wantedFlags = 0;

const operators: {
  readonly name: string;
  readonly body: () => Wat;
  readonly calls?: () => Wat;
  readonly flags: number;
}[] = [];

export function codeOf(instruction: Instruction): number {
  return INSTRUCTIONS.indexOf(instruction);
}

/**
 * Adds an operator to this thread's kernel, which is compiled anew when it is next used.
 * @param body Of a function of the addresses `out`, `left` and `right`, the `bytes` in a column and the instruction's
 * `flags`. It may run on to the end of the last block, and `out` may be an operand's address.
 * @param calls The functions that the body calls. Operators may share them.
 */
export function defineOperator(body: () => Wat, calls?: () => Wat, flags = 0): Operator {
  const code = INSTRUCTIONS.length + operators.length;
  if (code > CODE_MASK) throw new RangeError(`the kernel holds at most ${operators.length} operators`);
  operators.push({ name: `operator${code}`, body, calls, flags });
  isStale = true;
  return code | flags;
}

/** An instruction that can be a step of a fused loop. */
export interface Fusable {
  readonly arity: 1 | 2;
  readonly formula: Formula;
  /** Whether its operands may change places. */
  readonly commutes?: boolean;
  readonly isSink?: boolean;
}

/** By code. */
export const fusables: (Fusable | undefined)[] = [];
fusables[codeOf("squaredError")] = { arity: 2, formula: SINKS.squaredError, isSink: true };

/** An operator that is one short formula of its arguments. */
export function defineFormula(arity: 1 | 2, formula: Formula, { commutes = false } = {}): Operator {
  const operator = defineOperator(() => elementwise(arity, formula));
  fusables[operator] = { arity, formula, commutes };
  return operator;
}

/** As `defineOperator`, for one that most runs never use and whose assembly would slow their start. */
export function defineRareOperator(body: () => Wat, calls?: () => Wat): Operator {
  return defineOperator(body, calls, RARE);
}

/** An operator of one argument as a pass of a rare one, for `inPasses`. */
export function passOf(operator: Operator): { inPlace(address: Wat): Wat } {
  return { inPlace: (at) => `(call $operator${operator & CODE_MASK} ${at} ${at} ${at} ${get("bytes")} ${int(0)})` };
}

const callbacks: ((x: number, y: number) => number)[] = [];
let isCallingBack = false;
const CALLBACK = defineOperator(() => `(call $callBack ${"out left right bytes flags".split(" ").map(get).join(" ")})`);

/** An operator that JavaScript computes, row by row. The kernel is not compiled anew for it. */
export function defineCallback(compute: (x: number, y: number) => number): Operator {
  return CALLBACK | ((callbacks.push(compute) - 1) << CALLEE_SHIFT);
}

function callBack(out: number, left: number, right: number, bytes: number, flags: number): void {
  const { doubles } = kernelInstance().sized(0);
  const compute = callbacks[flags >> CALLEE_SHIFT];
  const [leftStep, rightStep] = [flags & LEFT_UNIFORM ? 0 : 1, flags & RIGHT_UNIFORM ? 0 : 1];
  isCallingBack = true;
  try {
    for (let row = 0; row < bytes / 8; row++)
      doubles[out / 8 + row] = compute(doubles[left / 8 + row * leftStep], doubles[right / 8 + row * rightStep]);
  } finally {
    isCallingBack = false;
  }
}

/**
 * This thread's one kernel, compiled on first use, with at least so much memory. Its views are good until the next
 * call. Nothing is kept in it from one batch to the next, so any number of runs can take turns with it.
 * @param flags Those of all the instructions that it is to run. @default any
 * @internal
 */
export function kernelWith(bytes: number, flags = RARE): Kernel {
  if (isCallingBack)
    throw new InputError("a function of your own cannot evaluate a formula while one is being evaluated");
  if (!isWanted({ flags })) [wantedFlags, isStale] = [wantedFlags | (flags & RARE), true];
  if (isStale) kernelInstance().useInterpreter(assemble(moduleText()));
  isStale = false;
  return kernelInstance().sized(bytes);
}

const isWanted = ({ flags }: { flags: number }): boolean => (flags & RARE & ~wantedFlags) === 0;

/** @internal Its type would need the DOM's `WebAssembly` in a user's project. */
export function kernelInstance(): KernelInstance {
  instance ??= new KernelInstance(callBack);
  return instance;
}

/** An operator's result for one row, to the same bits as in a program. `Math` makes no such promise. */
export function applied(operator: Operator, x: number, y = x): number {
  const [leftAt, rightAt] = [WORKSPACE + BLOCK_BYTES, WORKSPACE + 2 * BLOCK_BYTES];
  const { run, words, doubles } = kernelWith(rightAt + BLOCK_BYTES, operator);
  words.fill(0, WORKSPACE / 4, WORKSPACE / 4 + INSTRUCTION_WORDS);
  words[WORKSPACE / 4 + CODE] = operator;
  words[WORKSPACE / 4 + RIGHT] = 1;
  doubles.fill(x, leftAt / 8, leftAt / 8 + BLOCK_ROWS).fill(y, rightAt / 8, rightAt / 8 + BLOCK_ROWS);
  run(WORKSPACE, WORKSPACE + 4 * INSTRUCTION_WORDS, 0, leftAt, BLOCK_BYTES, 8, 0);
  return doubles[leftAt / 8];
}

/** The parameters of a fused loop, which gives the address of the last instruction that it stands for. */
const LOOP_TYPE =
  "(param $tape i32) (param $results i32) (param $slots i32) (param $slotBytes i32) (param $bytes i32) (result i32)";

/** Compiles a fused loop, and gives the instruction that calls it. */
export function defineLoop(body: Wat): number {
  const text = `(module (memory (import "kernel" "memory") 16) (func (export "loop") ${LOOP_TYPE} ${body}))`;
  return codeOf("fused") | (kernelInstance().addLoop(assemble(text)) << CALLEE_SHIFT);
}

function moduleText(): Wat {
  const parameters = "(param $out i32) (param $left i32) (param $right i32) (param $bytes i32) (param $flags i32)";
  const subroutines = new Set(operators.filter(isWanted).flatMap(({ calls }) => calls ?? []));
  const bodies = [...BODIES, ...operators.filter(isWanted)];
  const functions = bodies.map(({ name, body }) => `(func $${name} ${parameters} ${body()})`);
  return `(module
    (func $callBack (import "kernel" "callBack") ${parameters})
    (memory (import "kernel" "memory") 16)
    (table (import "kernel" "loops") 0 funcref)
    (type $loop (func ${LOOP_TYPE}))
    (global $tolerance (mut f64) (f64.const 0))
    ${Array.from(subroutines, (text) => text()).join("\n")}
    ${functions.join("\n")}
    ${interpreter(new Set(bodies.map(({ name }) => name)))})`;
}

function interpreter(compiled: ReadonlySet<string>): Wat {
  const word = (index: number): Wat => `(i32.load offset=${4 * index} ${get("tape")})`;
  const slot = (index: number): Wat => `(i32.add ${get("slots")} (i32.mul ${word(index)} ${get("slotBytes")}))`;
  const isUniform = `(i32.eq (i32.and ${get("flags")} ${int(UNIFORM)}) ${int(UNIFORM)})`;
  const call = (name: string, out: Wat, bytes: Wat): Wat =>
    `(call $${name} ${out} ${get("left")} ${get("right")} ${bytes} ${get("flags")})`;
  const constant = `(v128.load64_splat offset=${4 * LEFT} ${get("tape")})`;
  const ownResult = (bytes: Wat): Wat => `(i32.add ${get("results")} (i32.mul ${word(OUT)} ${bytes}))`;
  const loopArguments = "tape results slots slotBytes tileBytes".split(" ").map(get).join(" ");
  const cases = [
    "",
    repeat(BLOCK_VECTORS, (index) => store("out", index * VECTOR_BYTES, constant)),
    set("tape", `(call_indirect (type $loop) ${loopArguments} (i32.shr_u ${get("flags")} ${int(CALLEE_SHIFT)}))`),
    ...Object.keys(SINKS).map((name) => call(name, ownResult(int(BLOCK_BYTES)), get("tileBytes"))),
    call("output", ownResult(get("slotBytes")), get("tileBytes")),
    ...operators.map(({ name }) => (compiled.has(name) ? call(name, get("out"), get("bytes")) : "(unreachable)")),
  ];
  const names = [...INSTRUCTIONS, ...operators.map(({ name }) => name)];
  const labels = names.map((name) => `$${name}`).join(" ");
  const jump = `(br_table ${labels} (i32.and ${get("flags")} ${int(CODE_MASK)}))`;
  const dispatch = cases.reduce((inner, code, index) => `(block $${names[index]} ${inner}) ${code} (br $done)`, jump);
  const step = [
    set("flags", word(CODE)),
    set("out", slot(OUT)),
    set("left", slot(LEFT)),
    set("right", slot(RIGHT)),
    set("bytes", `(select ${int(BLOCK_BYTES)} ${get("tileBytes")} ${isUniform})`),
    `(block $done ${dispatch})`,
  ];
  return `(func (export "run") (param $tape i32) (param $end i32) (param $results i32) (param $slots i32)
      (param $slotBytes i32) (param $tileBytes i32) (param $tolerance f64)
    ${locals("i32", "flags out left right bytes")}
    (global.set $tolerance ${get("tolerance")})
    ${loop("tape", 4 * INSTRUCTION_WORDS, step.join("\n"))})`;
}
