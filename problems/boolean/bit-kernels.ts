import { entryOf } from "../../core/collections.ts";
import { assemble } from "../assemble.ts";
import { repeat, VECTOR_BYTES } from "../regression/kernel/wat.ts";

/** A truth table in memory, one bit a case: its address, plus 1 if it is to be read inverted. */
export type Table = number;

/** Memory starts with a table of zeros. */
export const FALSE: Table = 0;
export const TRUE: Table = 1;

export function not(table: Table): Table {
  return table ^ 1;
}

/** Work on tables of one size, a power of two from 16 bytes up. */
export interface BitKernels {
  /** Writes `test ? yes : no` at an address, which may be where any of the three lies. */
  choose(address: number, test: Table, yes: Table, no: Table): void;
  /** In how many bits two tables differ. */
  countDifferences(left: Table, right: Table): number;
}

const UNROLLED_BYTES = 128;

const vectorOf = (table: string, offset: number): string =>
  `(v128.xor (v128.load offset=${offset} (local.get ${table})) (local.get ${table}_inversion))`;

/** Runs `body` for each vector of the tables, which are parameters. V8 would not take the inversions out of the loop. */
function forEachVector(bytes: number, tables: readonly string[], body: (offset: number) => string): string {
  const each = (write: (table: string) => string): string => tables.map(write).join("\n");
  const step = Math.min(bytes, UNROLLED_BYTES);
  return `(local $done i32) ${each((table) => `(local ${table}_inversion v128)`)}
    ${each(
      (table) => `
      (local.set ${table}_inversion (i32x4.splat (i32.sub (i32.const 0) (i32.and (local.get ${table}) (i32.const 1)))))
      (local.set ${table} (i32.and (local.get ${table}) (i32.const -2)))`,
    )}
    (loop $next
      ${repeat(step / VECTOR_BYTES, (vector) => body(vector * VECTOR_BYTES))}
      ${each((table) => `(local.set ${table} (i32.add (local.get ${table}) (i32.const ${step})))`)}
      (br_if $next (i32.ne (local.tee $done (i32.add (local.get $done) (i32.const ${step}))) (i32.const ${bytes}))))`;
}

const sourceFor = (bytes: number): string => `(module
  (import "tables" "memory" (memory 1))
  (func (export "choose") (param $address i32) (param $test i32) (param $yes i32) (param $no i32)
    ${forEachVector(
      bytes,
      ["$address", "$test", "$yes", "$no"],
      (offset) => `(v128.store offset=${offset} (local.get $address)
        (v128.bitselect ${vectorOf("$yes", offset)} ${vectorOf("$no", offset)} ${vectorOf("$test", offset)}))`,
    )})
  (func (export "countDifferences") (param $left i32) (param $right i32) (result i32)
    (local $differing v128) (local $count i64)
    ${forEachVector(
      bytes,
      ["$left", "$right"],
      (offset) => `(local.set $differing (v128.xor ${vectorOf("$left", offset)} ${vectorOf("$right", offset)}))
        (local.set $count (i64.add (local.get $count) (i64.add
          (i64.popcnt (i64x2.extract_lane 0 (local.get $differing)))
          (i64.popcnt (i64x2.extract_lane 1 (local.get $differing))))))`,
    )}
    (i32.wrap_i64 (local.get $count))))`;

const compiled = new Map<number, WebAssembly.Module>();

export function bitKernels(memory: WebAssembly.Memory, bytes: number): BitKernels {
  const module = entryOf(compiled, bytes, () => assemble(sourceFor(bytes)));
  return new WebAssembly.Instance(module, { tables: { memory } }).exports as unknown as BitKernels;
}
