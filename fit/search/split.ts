import { Random } from "../../core/random.ts";

export const HELD_OUT_SHARE = 0.2;
/** A smaller table has no rows to spare. */
const FEWEST_ROWS_TO_SPLIT = 8;

export interface Split {
  /** In random order, so that the first of them are a fair sample. */
  readonly training: Uint32Array;
  readonly validation: Uint32Array;
}

/** Holds a share of the rows out, drawn by the seed. */
export function splitRows(rows: number, seed: number, share = HELD_OUT_SHARE): Split {
  const random = new Random({ seed, purpose: "validation rows" });
  const order = new Uint32Array(rows);
  for (let row = 0; row < rows; row++) {
    const place = random.int(row + 1);
    order[row] = order[place];
    order[place] = row;
  }
  const heldOut = rows < FEWEST_ROWS_TO_SPLIT ? 0 : Math.min(Math.round(share * rows), rows - 2);
  return { training: order.subarray(heldOut), validation: order.subarray(0, heldOut) };
}
