import { assemble, kernelMemory, PAGE_BYTES } from "../assemble.ts";

const SITE_WORDS = 4;

/** The walk through a `Simulation`'s sites, whose operations are -1 (unread), 0 (sense), 3 (left), 4 (right) and 5 (move). */
const SOURCE = `(module
  (import "walk" "memory" (memory 1))
  (import "walk" "read" (func $read (param i32)))
  ;; Numbers the *fasts*, or stretches without a meal, of all ants.
  (global $fast (mut i64) (i64.const 0))

  (func (export "walk")
    (param $steps i32) (param $pellets i32) (param $forward i32) (param $restarts i32) (param $meals i32) (param $food i32)
    (result i32)
    (local $site i32) (local $operation i32) (local $pose i32) (local $ahead i32) (local $eaten i32) (local $at i32)
    (global.set $fast (i64.add (global.get $fast) (i64.const 1)))
    (block $end (loop $next
      (local.set $at (i32.shl (local.get $site) (i32.const 2)))
      (local.set $operation (i32.load (local.get $at)))
      (local.set $ahead (i32.load (i32.add (local.get $forward) (i32.shl (local.get $pose) (i32.const 2)))))

      (if (i32.eqz (local.get $operation)) (then
        (if (i32.load8_u (i32.add (local.get $food) (i32.shr_u (local.get $ahead) (i32.const 2))))
          (then (local.set $site (i32.load offset=8 (local.get $at))))
          (else (local.set $site (i32.load offset=4 (local.get $at)))))
        (br $next)))
      (if (i32.lt_s (local.get $operation) (i32.const 0)) (then (call $read (local.get $site)) (br $next)))
      (local.set $site (i32.load offset=4 (local.get $at)))

      (if (i32.eq (local.get $operation) (i32.const 5))
        (then
          (local.set $pose (local.get $ahead))
          (local.set $at (i32.add (local.get $food) (i32.shr_u (local.get $pose) (i32.const 2))))
          (if (i32.load8_u (local.get $at)) (then
            (i32.store8 (local.get $at) (i32.const 0))
            (i32.store (i32.add (local.get $meals) (i32.shl (local.get $eaten) (i32.const 2)))
              (i32.shr_u (local.get $pose) (i32.const 2)))
            (br_if $end (i32.eq (local.tee $eaten (i32.add (local.get $eaten) (i32.const 1))) (local.get $pellets)))
            (global.set $fast (i64.add (global.get $fast) (i64.const 1))))))
        (else
          ;; Twice the operation, plus 1, is 3 right turns for a left one and 1 for a right one, in the last two bits.
          (local.set $pose (i32.or (i32.and (local.get $pose) (i32.const -4)) (i32.and (i32.const 3)
            (i32.add (local.get $pose) (i32.add (i32.shl (local.get $operation) (i32.const 1)) (i32.const 1))))))))

      ;; Starting over in the same pose with nothing eaten since, the ant would go round for ever.
      (if (i32.eqz (local.get $site)) (then
        (local.set $at (i32.add (local.get $restarts) (i32.shl (local.get $pose) (i32.const 3))))
        (br_if $end (i64.eq (i64.load (local.get $at)) (global.get $fast)))
        (i64.store (local.get $at) (global.get $fast))))
      (br_if $next (local.tee $steps (i32.sub (local.get $steps) (i32.const 1))))))
    (local.get $eaten)))`;

let compiled: WebAssembly.Module | undefined;

/** Compiles the unread site that an ant has come to. */
export interface SiteReader {
  read(site: number): void;
}

/** A trail and a table of sites in WebAssembly's memory, where ants walk one at a time. */
export class WalkKernel {
  readonly sites: Int32Array;
  readonly siteCount: number;
  /** The cells that the last ant emptied, with room for every pellet. */
  readonly meals: Int32Array;
  private readonly food: Uint8Array;
  private readonly run: (steps: number) => number;
  private reader?: SiteReader = undefined;

  /** @param forward For each pose, the pose one cell further on. */
  constructor(forward: Int32Array, pellets: readonly number[], siteCount: number) {
    const forwardAt = 4 * SITE_WORDS * siteCount;
    const restartsAt = forwardAt + 4 * forward.length;
    const mealsAt = restartsAt + 8 * forward.length;
    const foodAt = mealsAt + 4 * pellets.length;
    const memory = kernelMemory(Math.ceil((foodAt + forward.length / 4) / PAGE_BYTES));
    this.siteCount = siteCount;
    this.sites = new Int32Array(memory.buffer, 0, SITE_WORDS * siteCount);
    this.meals = new Int32Array(memory.buffer, mealsAt, pellets.length);
    this.food = new Uint8Array(memory.buffer, foodAt);
    new Int32Array(memory.buffer, forwardAt).set(forward);
    for (const cell of pellets) this.food[cell] = 1;
    compiled ??= assemble(SOURCE);
    const read = (site: number): void => this.reader?.read(site);
    const walk = new WebAssembly.Instance(compiled, { walk: { memory, read } }).exports.walk as (
      ...words: number[]
    ) => number;
    this.run = (steps) => walk(steps, pellets.length, forwardAt, restartsAt, mealsAt, foodAt);
  }

  /** Runs the program in `sites` from its start, and puts back what the ant ate. */
  pelletsMissed(steps: number, reader: SiteReader): number {
    const { food, meals } = this;
    this.reader = reader;
    const eaten = this.run(steps);
    this.reader = undefined;
    for (let meal = 0; meal < eaten; meal++) food[meals[meal]] = 1;
    return meals.length - eaten;
  }
}
