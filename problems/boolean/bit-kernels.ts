import { assemble } from "../assemble.ts";

/** A truth table in memory, one bit a case: its address, plus 1 if it is to be read inverted. */
export type Table = number;

/** Memory starts with a table of zeros. */
export const FALSE: Table = 0;
export const TRUE: Table = 1;

export function not(table: Table): Table {
  return table ^ 1;
}

/** Work on tables of `bytes` each, a multiple of 16. */
export interface BitKernels {
  /** Writes `test ? yes : no` at an address, which may be where any of the three lies. */
  choose(bytes: number, address: number, test: Table, yes: Table, no: Table): void;
  /** In how many bits two tables differ. */
  countDifferences(bytes: number, left: Table, right: Table): number;
}

const inversion = (table: string): string =>
  `(i32x4.splat (i32.sub (i32.const 0) (i32.and (local.get ${table}) (i32.const 1))))`;

const vectorOf = (table: string): string => `(v128.xor
  (v128.load (i32.add (i32.and (local.get ${table}) (i32.const -2)) (local.get $bytes)))
  ${inversion(table)})`;

const forEachVector = (body: string): string => `(loop $next
  (local.set $bytes (i32.sub (local.get $bytes) (i32.const 16)))
  ${body}
  (br_if $next (local.get $bytes)))`;

const SOURCE = `(module
  (import "tables" "memory" (memory 1))
  (func (export "choose") (param $bytes i32) (param $address i32) (param $test i32) (param $yes i32) (param $no i32)
    ${forEachVector(`(v128.store (i32.add (local.get $address) (local.get $bytes))
      (v128.bitselect ${vectorOf("$yes")} ${vectorOf("$no")} ${vectorOf("$test")}))`)})
  (func (export "countDifferences") (param $bytes i32) (param $left i32) (param $right i32) (result i32)
    (local $differing v128) (local $count i64)
    ${forEachVector(`(local.set $differing (v128.xor ${vectorOf("$left")} ${vectorOf("$right")}))
      (local.set $count (i64.add (local.get $count) (i64.add
        (i64.popcnt (i64x2.extract_lane 0 (local.get $differing)))
        (i64.popcnt (i64x2.extract_lane 1 (local.get $differing))))))`)}
    (i32.wrap_i64 (local.get $count))))`;

let compiled: WebAssembly.Module | undefined;

export function bitKernels(memory: WebAssembly.Memory): BitKernels {
  compiled ??= assemble(SOURCE);
  return new WebAssembly.Instance(compiled, { tables: { memory } }).exports as unknown as BitKernels;
}
